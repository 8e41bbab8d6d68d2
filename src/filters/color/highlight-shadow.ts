import { defineFilter } from '../../core/filter/define-filter.js';

/** Lifts the shadows as `shadows` rises from 0, and holds back the highlights as `highlights` falls from 1. */
export const highlightShadow = defineFilter({
  name: 'highlightShadow',
  params: {
    shadows: { type: 'number', default: 0, range: [0, 1], limits: [0, 10] },
    highlights: { type: 'number', default: 1, range: [0, 1], limits: [-10, 1] },
  },
  uniforms: ({ shadows, highlights }) => ({ exponents: [1 / (1 + shadows), 1 / (2 - highlights)] }),
  glsl: `float level = clamp(0.3 * (image.r + image.g + image.b), 1e-6, 0.999999);
    vec2 bent = pow(vec2(level, 1.0 - level), exponents);
    bent -= vec2(0.76, 0.8) * bent * bent;
    return image.rgb * ((max(bent.x, level) + min(1.0 - bent.y - level, 0.0)) / level);`,
});
