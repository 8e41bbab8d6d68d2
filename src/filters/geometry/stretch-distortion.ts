import { boundsOf, cornersOf } from './bounds.js';
import { CENTER, defineWarp } from './warp.js';

function stretched(position: number, center: number): number {
  const t = Math.min(Math.max(8 * Math.abs(position - center) - 1, 0), 1);
  return center + (position - center) * (0.5 + 0.5 * t * t * (3 - 2 * t));
}

/** Doubles the size of a row and a column through the centre, and squeezes what lies beside them. */
export const stretchDistortion = defineWarp({
  name: 'stretchDistortion',
  params: {
    /** Where the row and the column cross. */
    center: CENTER,
  },
  plan: ({ center }) => ({
    uniforms: { center },
    reach: (area) =>
      boundsOf(cornersOf(area).map(([u, v]) => [stretched(u, center[0]), stretched(v, center[1])])),
  }),
  glsl: `vec2 offset = uv - center;
    return image(center + offset * (0.5 + 0.5 * smoothstep(0.125, 0.25, abs(offset))));`,
});
