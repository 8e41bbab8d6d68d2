import { radialReach } from './bounds.js';
import { CENTER, defineWarp } from './warp.js';

/** Draws the inside of a circle towards its centre. The circle's edge is seamless at a radius of 0.5. */
export const pinchDistortion = defineWarp({
  name: 'pinchDistortion',
  params: {
    /** The circle's centre. */
    center: CENTER,
    /** In image widths. */
    radius: { type: 'number', default: 1, range: [0, 2] },
    /** Above 0 draws inwards, and below 0 pushes outwards. */
    scale: { type: 'number', default: 0.5, range: [-2, 2] },
  },
  plan: ({ center, radius, scale }, aspect) => ({
    uniforms: { center, radius, scale },
    reach: radialReach(center, radius, aspect, (away) => 1 + scale * (1 - 2 * away)),
  }),
  glsl: `float away = length((uv - center) * aspect);
    return image(away < radius ? center + (uv - center) * (1.0 + scale * (1.0 - 2.0 * away)) : uv);`,
});
