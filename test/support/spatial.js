import { capture } from 'framepipe';
import * as blurs from '../../src/filters/blur/index.ts';
import * as effects from '../../src/filters/effect/index.ts';
import * as geometry from '../../src/filters/geometry/index.ts';
import * as stylize from '../../src/filters/stylize/index.ts';
import { paint, pixelAt } from './images.js';

export const SPATIAL_FILTERS = { ...blurs, ...geometry, ...stylize, ...effects };

export const stored = (node, options) => capture(node, { premultiplied: true, ...options });

/** The share of pixels that have a channel more than `levels` out. */
export function shareOff(image, expected, levels = 2) {
  if (image.width !== expected.width || image.height !== expected.height) return Infinity;
  const isOff = (at) =>
    [0, 1, 2, 3].some((channel) => Math.abs(image.data[at + channel] - expected.data[at + channel]) > levels);
  let count = 0;
  for (let at = 0; at < image.data.length; at += 4) count += isOff(at);
  return count / (image.width * image.height);
}

export function meanDifference(image, expected) {
  return (
    image.data.reduce((sum, level, at) => sum + Math.abs(level - expected.data[at]), 0) / image.data.length
  );
}

/** The mean and standard deviation of one channel. */
export function statisticsOf({ data }, channel = 0) {
  const levels = Array.from(data.filter((_, at) => at % 4 === channel));
  const mean = levels.reduce((sum, level) => sum + level) / levels.length;
  return {
    mean,
    deviation: Math.sqrt(levels.reduce((sum, level) => sum + (level - mean) ** 2, 0) / levels.length),
  };
}

/** The image with an alpha that runs from clear to solid and back. */
export function translucent(image) {
  return paint(image.width, image.height, (x, y) => [
    ...pixelAt(image, x, y).slice(0, 3),
    160 + 190 * Math.sin((7 * x) / image.width + (3 * y) / image.height),
  ]);
}
