// Cameras and far ends for the processor's tests.
import { onTestFinished, vi } from 'vitest';
import { pixelAt } from '../support/images.js';
import { clipOf } from './clip.js';
import { KEY } from './edge-error.js';

export const SIZE = [320, 180];

export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000 });

/** A track of a sitter who keeps still, at 10 frames a second. */
export async function cameraOn(name, index = 0) {
  const picture = (await clipOf(name, ...SIZE)).frame(index);
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE[0], height: SIZE[1] });
  const paint = () =>
    canvas.getContext('2d', { alpha: false, willReadFrequently: true }).drawImage(picture, 0, 0);
  paint();
  const [track] = canvas.captureStream().getTracks();
  const timer = setInterval(paint, 100);
  onTestFinished(() => (clearInterval(timer), track.stop()));
  return track;
}

const isKey = (pixel) => KEY.every((level, channel) => Math.abs(level - pixel[channel]) < 60);

/** `room`, `person` alone, `nothing` but the key colour, or a `blank` canvas. */
export function whatShows(image) {
  const at = (x, y) => pixelAt(image, Math.floor(x * image.width), Math.floor(y * image.height));
  const walls = [0.03, 0.08, 0.92, 0.97].flatMap((x) => [0.1, 0.3, 0.5].map((y) => at(x, y)));
  if (walls.every(([red, green, blue]) => red + green + blue < 30)) return 'blank';
  if (!walls.every(isKey)) return 'room';
  return isKey(at(0.5, 0.9)) ? 'nothing' : 'person';
}

/** The mean step in green from one pixel to the next, within a rectangle. */
export function detailIn(image, [left, top, width, height]) {
  let sum = 0;
  for (let y = top; y < top + height; y++)
    for (let x = left; x < left + width; x++)
      sum += Math.abs(pixelAt(image, x + 1, y)[1] - pixelAt(image, x, y)[1]);
  return sum / (width * height);
}

/** What each of a track's frames shows, as they come. */
export function watch(track, describe = whatShows) {
  const seen = [];
  const painter = new OffscreenCanvas(...SIZE).getContext('2d', { willReadFrequently: true });
  function write(frame) {
    painter.drawImage(frame, 0, 0, ...SIZE);
    frame.close();
    seen.push(describe(painter.getImageData(0, 0, ...SIZE)));
  }
  const { readable } = new Processor({ track, maxBufferSize: 1000 });
  void readable.pipeTo(new WritableStream({ write }));
  return seen;
}

// Some tests take it from the page.
const Processor = globalThis.MediaStreamTrackProcessor;
