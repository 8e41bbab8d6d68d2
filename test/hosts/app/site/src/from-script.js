import { tour } from './tour.js';

const { Framepipe } = window;
window.results = tour(
  { ...Framepipe, ...Framepipe.filters, ...Framepipe.player },
  document.querySelector('canvas'),
);
