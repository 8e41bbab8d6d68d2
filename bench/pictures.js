// Large test pictures that take no time to make: one small one, repeated.
import { photo } from '../test/support/images.js';
import { canvasOf, createCanvas } from './stage.js';

export const SIZES = [
  [256, 256],
  [1920, 1080],
  [3840, 2160],
];

export const TILE = [640, 360];

/** The same pixels, last row first, as WebGL gives them. */
export function upsideDown({ width, height, data }) {
  const turned = new Uint8Array(data.length);
  for (let row = 0, length = 4 * width; row < height; row++)
    turned.set(data.subarray(row * length, (row + 1) * length), (height - 1 - row) * length);
  return { width, height, data: turned };
}

/** A canvas of `size`, covered with copies of `tile`. */
export function tiled(size, tile = photo(...TILE)) {
  const canvas = createCanvas(size);
  const context = canvas.getContext('2d');
  context.fillStyle = context.createPattern(canvasOf(tile), 'repeat');
  context.fillRect(0, 0, ...size);
  return canvas;
}
