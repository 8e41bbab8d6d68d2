import { defineFilter } from '../../core/filter/define-filter.js';
import { LUMINANCE } from '../luminance.js';

/** Tints the shadows with one colour and the highlights with another. */
export const highlightShadowTint = defineFilter({
  name: 'highlightShadowTint',
  params: {
    shadowTintIntensity: { type: 'number', default: 0, range: [0, 1] },
    highlightTintIntensity: { type: 'number', default: 0, range: [0, 1] },
    shadowTintColor: { type: 'color', default: [1, 0, 0, 1] },
    highlightTintColor: { type: 'color', default: [0, 0, 1, 1] },
  },
  helpers: [LUMINANCE],
  glsl: `float level = clamp(luminance(image.rgb), 0.0, 1.0);
    vec3 lift = max(shadowTintColor.rgb - image.rgb, 0.0) * ((1.0 - level) * shadowTintIntensity);
    vec3 cut = min(highlightTintColor.rgb - image.rgb - lift, 0.0) * level;
    return image.rgb + mix(lift, (lift + cut) * highlightTintIntensity, level);`,
});
