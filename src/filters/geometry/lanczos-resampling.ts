import { defineFilter } from '../../core/index.js';
import { lanczos } from './lanczos.js';

/** Resamples to `outputSize` with a three-lobed Lanczos kernel, which widens with the reduction. */
export const lanczosResampling = defineFilter({
  name: 'lanczosResampling',
  build: (_, [image], { outputSize }) =>
    outputSize ? lanczos('lanczosResampling', image, outputSize) : image,
});
