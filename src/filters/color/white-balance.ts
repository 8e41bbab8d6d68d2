import { defineFilter } from '../../core/index.js';
import { OVERLAY_TONES } from './overlay-tones.js';

/** Makes the picture warmer or cooler, and greener or more magenta. */
export const whiteBalance = defineFilter({
  name: 'whiteBalance',
  params: {
    /** Warmer above 5000, and cooler below. */
    temperature: { type: 'number', default: 5000, range: [2500, 7500], unit: 'kelvin' },
    /** Green below 0 and magenta above, along YIQ's Q. */
    tint: { type: 'number', default: 0, range: [-200, 200] },
  },
  helpers: [OVERLAY_TONES],
  uniforms({ temperature, tint }) {
    const warmth = (temperature - 5000) * (temperature < 5000 ? 0.0004 : 0.00006);
    // Overlay is linear in its tint, and mid-grey changes nothing, so the strength goes into the tint.
    return { shift: tint * 0.0005226, gel: [0.93, 0.54, 0].map((level) => 0.5 + (level - 0.5) * warmth) };
  },
  glsl: `float q = dot(image.rgb, vec3(0.211456, -0.522591, 0.31135));
    return overlayTones(image.rgb + (clamp(q + shift, -0.5226, 0.5226) - q) * vec3(0.621, -0.6474, 1.7046), gel);`,
});
