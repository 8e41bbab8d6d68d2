import { defineFilter } from '../../core/index.js';
import { meanLuminance, showMean } from './mean.js';

/** Fills the frame with its mean luminance. `measure` gives that, from 0 to 1. */
export const luminosity = defineFilter({
  name: 'luminosity',
  build: (_, [image]) => showMean('luminosity', meanLuminance(image), image),
  decode: (values) => values[0]!,
});
