import { convolved, VISIBLE } from './kernel.js';
import { defineNeighbourhood } from './neighbourhood.js';

/** Raises the picture in relief. */
export const emboss = defineNeighbourhood({
  name: 'emboss',
  params: {
    /** 0 changes nothing. */
    intensity: { type: 'number', default: 1, range: [0, 4] },
  },
  alpha: 'kept',
  helpers: [VISIBLE],
  glsl: `return here.rgb + intensity * (${convolved([-2, -1, 0, -1, 0, 1, 0, 1, 2])});`,
});
