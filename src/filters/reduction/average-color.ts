import { defineFilter } from '../../core/index.js';
import { meanColor, showMean } from './mean.js';

/**
 * Fills the frame with its mean colour. `measure` gives that as straight red, green, blue and alpha.
 *
 * Each pixel counts by its alpha.
 */
export const averageColor = defineFilter({
  name: 'averageColor',
  build: (_, [image]) => showMean('averageColor', meanColor(image), image),
  decode: (values) => [...values] as [red: number, green: number, blue: number, alpha: number],
});
