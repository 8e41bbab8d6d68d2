import { defineNeighbourhood } from '../convolution/neighbourhood.js';

/**
 * White where a pixel has some red and its neighbourhood has enough, which drops faint edges that stand alone.
 *
 * Some is 0.01, and enough is a sum of 1.5 over the 3×3.
 */
export const weakPixelInclusion = defineNeighbourhood({
  name: 'weakPixelInclusion',
  ranks: true,
  only: 'here.r >= 0.01',
  glsl: `vec4 sum = upLeft + up + upRight + left + here + right + downLeft + down + downRight;
    return vec4(sum.r >= 1.5);`,
});
