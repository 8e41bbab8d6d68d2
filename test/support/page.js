// For tests in the browser.
import { createContext } from 'framepipe';
import { onTestFinished } from 'vitest';
import { commands } from 'vitest/browser';
import { rgbaInput } from './ffmpeg-args.js';
import { toolsFor } from './graph.js';

export function createCanvas(width, height) {
  return Object.assign(document.createElement('canvas'), { width, height });
}

export function toImageData({ width, height, data }) {
  return new ImageData(data, width, height);
}

export function canvasWith(image) {
  const canvas = createCanvas(image.width, image.height);
  canvas.getContext('2d').putImageData(toImageData(image), 0, 0);
  return canvas;
}

/** A WebGL canvas must be read in the task that drew it. */
export function pixelsOf(drawable) {
  const copy = createCanvas(drawable.width, drawable.height).getContext('2d', { willReadFrequently: true });
  copy.drawImage(drawable, 0, 0);
  return copy.getImageData(0, 0, drawable.width, drawable.height);
}

/** A context that lasts for one test, with shorthands for its sources. */
export function setUp(options = {}) {
  const context = createContext(options);
  onTestFinished(() => {
    context.dispose();
    // Chromium keeps only sixteen contexts.
    options.canvas?.getContext('webgl2').getExtension('WEBGL_lose_context')?.loseContext();
  });
  return toolsFor(context);
}

/** Puts an element on the page for one test. */
export function mount(element) {
  document.body.append(element);
  onTestFinished(() => element.remove());
  return element;
}

/** What the page really shows of an element. */
export async function screenshot(element) {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  // The tests' frame fills the page from its corner.
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const [x, y] = [Math.floor(left), Math.floor(top)];
  const base64 = await commands.screenshot({
    x,
    y,
    width: Math.ceil(right) - x,
    height: Math.ceil(bottom) - y,
  });
  return pixelsOf(await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)])));
}

/** A real click, which lets the page play sound. */
export function click() {
  return commands.click(600, 600);
}

/** Runs ffmpeg on the test machine. See `ffmpeg.js`. */
export async function ffmpeg(lists, input) {
  return Uint8Array.fromBase64(await commands.ffmpeg(lists, input && new Uint8Array(input).toBase64()));
}

/** Has the test machine send FLV in real time, for one test. The options are those of `streamOf`, `h265` and `cors`. */
export async function liveStream(options) {
  const url = await commands.serveStream(options);
  const stop = () => commands.stopServing(url);
  onTestFinished(stop);
  return { url, stop };
}

/** Encodes images as a movie. `options` are ffmpeg's for the output, and `then` are further commands. */
export async function encodeMovie(frames, { rate = 30, options = [], file = 'out.mp4', then = [] } = {}) {
  const input = rgbaInput(frames[0], rate);
  const bytes = await new Blob(frames.map((frame) => frame.data)).arrayBuffer();
  return ffmpeg([[...input, '-pix_fmt', 'yuv420p', ...options, file], ...then], bytes);
}
