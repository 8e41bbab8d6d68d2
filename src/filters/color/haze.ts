import { defineFilter } from '../../core/index.js';

/** Takes away a white veil, or adds one. */
export const haze = defineFilter({
  name: 'haze',
  params: {
    /** How much of a veil to take away. Below 0 it adds one. */
    distance: { type: 'number', default: 0.2, range: [-0.3, 0.3] },
    /** How much that changes from top to bottom. */
    slope: { type: 'number', default: 0, range: [-0.3, 0.3] },
  },
  uniforms: ({ distance, slope }) => ({ clearness: 1 - distance, slope }),
  glsl: 'return 1.0 + (image.rgb - 1.0) * (1.0 / max(clearness - slope * uv.y, 1e-4));',
});
