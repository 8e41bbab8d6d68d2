import { radialReach } from './bounds.js';
import { CENTER, defineWarp } from './warp.js';

/** Magnifies the middle of a circle, or shrinks it. */
export const bulgeDistortion = defineWarp({
  name: 'bulgeDistortion',
  params: {
    /** The circle's centre. */
    center: CENTER,
    /** In image widths. */
    radius: { type: 'number', default: 0.25, range: [0, 1] },
    /** Above 0 magnifies, and below 0 shrinks. */
    scale: { type: 'number', default: 0.5, range: [-1, 1], limits: [-100, 1] },
  },
  plan: ({ center, radius, scale }, aspect) => ({
    uniforms: { center, radius, scale },
    reach: radialReach(center, radius, aspect, (away) => (1 - scale * (1 - away / radius)) ** 2),
  }),
  glsl: `float away = length((uv - center) * aspect);
    float factor = away < radius ? 1.0 - scale * (1.0 - away / radius) : 1.0;
    return image(center + (uv - center) * factor * factor);`,
});
