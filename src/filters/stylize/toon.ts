import { defineFilter } from '../../core/index.js';
import { cartoon, CARTOON_PARAMS } from './cartoon.js';

/**
 * Flat colours with black lines along the edges, as in a cartoon.
 *
 * A reduced preview cannot show the lines that the export draws round finer detail.
 */
export const toon = defineFilter({
  name: 'toon',
  params: CARTOON_PARAMS,
  build: (params, [image]) => cartoon('toon', image, params),
});
