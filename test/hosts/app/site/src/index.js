import * as library from './library.js';
import { tour } from './tour.js';

function tourInWorker(canvas) {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.postMessage(canvas, [canvas]);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}

const canvas = document.querySelector('canvas');
window.results =
  location.search === '?worker' ? tourInWorker(canvas.transferControlToOffscreen()) : tour(library, canvas);
