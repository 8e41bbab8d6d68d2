import { defineFilter } from '../../core/index.js';

/** Lifts the shadows and holds back the highlights. */
export const highlightShadow = defineFilter({
  name: 'highlightShadow',
  params: {
    /** They lift as this rises from 0. */
    shadows: { type: 'number', default: 0, range: [0, 1], limits: [0, 10] },
    /** They are held back as this falls from 1. */
    highlights: { type: 'number', default: 1, range: [0, 1], limits: [-10, 1] },
  },
  uniforms: ({ shadows, highlights }) => ({ exponents: [1 / (1 + shadows), 1 / (2 - highlights)] }),
  glsl: `float level = clamp(0.3 * (image.r + image.g + image.b), 1e-6, 0.999999);
    vec2 bent = pow(vec2(level, 1.0 - level), exponents);
    bent -= vec2(0.76, 0.8) * bent * bent;
    return image.rgb * ((max(bent.x, level) + min(1.0 - bent.y - level, 0.0)) / level);`,
});
