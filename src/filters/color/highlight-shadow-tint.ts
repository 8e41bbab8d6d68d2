import { defineFilter } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

/** Split toning: tints the shadows with one colour and the highlights with another. */
export const highlightShadowTint = defineFilter({
  name: 'highlightShadowTint',
  params: {
    /** 0 leaves the shadows alone. */
    shadowTintIntensity: { type: 'number', default: 0, range: [0, 1] },
    /** 0 leaves the highlights alone. */
    highlightTintIntensity: { type: 'number', default: 0, range: [0, 1] },
    /** What the shadows rise towards. */
    shadowTintColor: { type: 'color', default: [1, 0, 0, 1] },
    /** What the highlights fall towards. */
    highlightTintColor: { type: 'color', default: [0, 0, 1, 1] },
  },
  helpers: [LUMINANCE],
  glsl: `float level = clamp(luminance(image.rgb), 0.0, 1.0);
    vec3 lift = max(shadowTintColor.rgb - image.rgb, 0.0) * ((1.0 - level) * shadowTintIntensity);
    vec3 cut = min(highlightTintColor.rgb - image.rgb - lift, 0.0) * level;
    return image.rgb + mix(lift, (lift + cut) * highlightTintIntensity, level);`,
});
