import { defineFilter } from '../../core/filter/define-filter.js';
import { cartoon, CARTOON_PARAMS } from './cartoon.js';

/** Flat colours with black lines along the edges, as in a cartoon. */
export const toon = defineFilter({
  name: 'toon',
  params: CARTOON_PARAMS,
  build: (params, [image]) => cartoon('toon', image, params),
});
