import { defineFilter } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';
import { OVERLAY_TONES } from './overlay-tones.js';

/** Shades of one colour, from black to white. */
export const monochrome = defineFilter({
  name: 'monochrome',
  params: {
    /** What mid-grey becomes. */
    color: { type: 'color', default: [0.6, 0.45, 0.3, 1] },
    /** From the original, at 0, to the whole effect. */
    intensity: { type: 'number', default: 1, range: [0, 1] },
  },
  helpers: [LUMINANCE, OVERLAY_TONES],
  glsl: 'return mix(image.rgb, overlayTones(vec3(luminance(image.rgb)), color.rgb), intensity);',
});
