import { defineNeighbourhood } from './neighbourhood.js';

const RANKS = `vec4 leastOf(vec4 a, vec4 b, vec4 c) { return min(min(a, b), c); }
vec4 middleOf(vec4 a, vec4 b, vec4 c) { return max(min(a, b), min(max(a, b), c)); }
vec4 mostOf(vec4 a, vec4 b, vec4 c) { return max(max(a, b), c); }`;

/** The median of the 3×3 neighbours in each channel, which removes specks and keeps edges. */
export const median = defineNeighbourhood({
  name: 'median',
  alpha: 'premultiplied',
  helpers: [RANKS],
  glsl: `return middleOf(
    mostOf(leastOf(upLeft, up, upRight), leastOf(left, here, right), leastOf(downLeft, down, downRight)),
    middleOf(middleOf(upLeft, up, upRight), middleOf(left, here, right), middleOf(downLeft, down, downRight)),
    leastOf(mostOf(upLeft, up, upRight), mostOf(left, here, right), mostOf(downLeft, down, downRight)));`,
});
