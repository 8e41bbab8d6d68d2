// Frames that say which they are, in bars that survive any encoder.
import { paint, pixelAt } from './images.js';

const BARS = 16;

export function numbered(number, width = 64, height = 64) {
  return paint(width, height, (x) => Array(3).fill((number >> Math.floor((x * BARS) / width)) & 1 ? 255 : 0));
}

export function numberOf(image, row = 0) {
  const isLit = (bar) => pixelAt(image, Math.floor(((bar + 0.5) * image.width) / BARS), row)[1] > 128;
  return Array.from({ length: BARS }, (_, bar) => isLit(bar) << bar).reduce((sum, bit) => sum + bit);
}

export function upTo(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** When each beep begins, in seconds, in sound of 8000 samples a second. */
export function onsetsOf(sound) {
  const loud = upTo(sound.length).filter((index) => Math.abs(sound[index]) > 0.05);
  return loud.filter((index, nth) => !(index - loud[nth - 1] < 400)).map((index) => index / 8000);
}
