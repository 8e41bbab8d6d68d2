import { createContext, Display, FrameSource, Picture } from 'framepipe';
import { photo } from '../test/support/images.js';

export const HD = [1920, 1080];

export function createCanvas([width, height]) {
  return Object.assign(document.createElement('canvas'), { width, height });
}

export function canvasOf({ width, height, data }) {
  const canvas = createCanvas([width, height]);
  const bytes = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  canvas.getContext('2d').putImageData(new ImageData(bytes, width, height), 0, 0);
  return canvas;
}

/** The test picture, as pixels and on a 2D canvas. */
export function testPicture(size) {
  const pixels = photo(...size);
  return { pixels, canvas: canvasOf(pixels) };
}

export function pixelsOf(canvas) {
  const copy = createCanvas([canvas.width, canvas.height]).getContext('2d');
  copy.drawImage(canvas, 0, 0);
  return copy.getImageData(0, 0, canvas.width, canvas.height);
}

/** How a contender that draws on a WebGL canvas is waited for and looked at. */
export function onGlCanvas(canvas, gl = canvas.getContext('webgl2') ?? canvas.getContext('webgl')) {
  const pixel = new Uint8Array(4);
  return {
    finish: () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel),
    pixels: () => pixelsOf(canvas),
  };
}

/** Framepipe, drawing a picture through `filters` to its own canvas. */
export async function framepipe(picture, filters, minPsnr) {
  const canvas = createCanvas([picture.width, picture.height]);
  const context = createContext({ canvas });
  const source = await Picture.load(picture, { context });
  filters.reduce((node, filter) => node.pipe(filter), source).pipe(new Display(canvas));
  const render = () => context.render();
  const draw = () => (source.invalidate(), render());
  return { name: 'Framepipe', minPsnr, draw, render, ...onGlCanvas(canvas) };
}

/** Framepipe, drawing a frame that is pushed afresh each time to its own canvas. */
export function framepipePushing(data, init, minPsnr) {
  const canvas = createCanvas([init.codedWidth, init.codedHeight]);
  const context = createContext({ canvas });
  const source = new FrameSource({ context });
  source.pipe(new Display(canvas));
  const draw = () => {
    source.push(data, init);
    context.render();
  };
  return { name: 'Framepipe', minPsnr, draw, ...onGlCanvas(canvas) };
}
