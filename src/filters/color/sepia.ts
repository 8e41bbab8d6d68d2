import { defineFilter } from '../../core/index.js';

/** Tints the picture brown, like an old photograph. */
export const sepia = defineFilter({
  name: 'sepia',
  params: {
    /** From the original, at 0, to the whole effect. */
    intensity: { type: 'number', default: 1, range: [0, 1] },
  },
  uniforms: ({ intensity }) => ({
    original: 1 - intensity,
    tint: [1.2, 1, 0.8].map((share) => share * intensity),
  }),
  glsl: 'return image.rgb * original + tint * dot(image.rgb, vec3(0.299, 0.587, 0.114));',
});
