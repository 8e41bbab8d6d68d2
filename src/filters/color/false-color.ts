import { defineFilter } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

/** Maps luminance onto a gradient between two colours. */
export const falseColor = defineFilter({
  name: 'falseColor',
  params: {
    /** What black becomes. */
    firstColor: { type: 'color', default: [0, 0, 0.5, 1] },
    /** What white becomes. */
    secondColor: { type: 'color', default: [1, 0, 0, 1] },
  },
  helpers: [LUMINANCE],
  glsl: 'return mix(firstColor.rgb, secondColor.rgb, luminance(image.rgb));',
});
