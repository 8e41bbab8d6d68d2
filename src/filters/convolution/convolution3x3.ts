import { convolved, VISIBLE } from './kernel.js';
import { defineNeighbourhood } from './neighbourhood.js';

/** The weighted sum of each pixel's 3×3 neighbours. */
export const convolution3x3 = defineNeighbourhood({
  name: 'convolution3x3',
  params: {
    /** Three rows of three. The first weights the pixels above. Nothing is normalised. */
    convolutionKernel: {
      type: 'matrix',
      default: [
        [0, 0, 0],
        [0, 1, 0],
        [0, 0, 0],
      ],
    },
  },
  alpha: 'kept',
  helpers: [VISIBLE],
  uniforms: ({ convolutionKernel }) => ({ rows: convolutionKernel.flat() }),
  glsl: `return ${convolved(['rows[0].x', 'rows[0].y', 'rows[0].z', 'rows[1].x', 'rows[1].y', 'rows[1].z', 'rows[2].x', 'rows[2].y', 'rows[2].z'])};`,
});
