import { defineFilter } from '../../core/index.js';
import { RAMP, rampOf } from '../ramp.js';

/** Fades to a colour towards the edges. Distances are in 0…1 of the image, so the shape follows its aspect. */
export const vignette = defineFilter({
  name: 'vignette',
  params: {
    /** The middle of what stays clear. */
    vignetteCenter: { type: 'point', default: [0.5, 0.5] },
    /** What the edges fade to. */
    vignetteColor: { type: 'color', default: [0, 0, 0] },
    /** The distance from the centre at which the fade starts. */
    vignetteStart: { type: 'number', default: 0.3, range: [0, 1] },
    /** The distance at which it is complete. */
    vignetteEnd: { type: 'number', default: 0.75, range: [0, 1] },
  },
  helpers: [RAMP],
  uniforms: ({ vignetteCenter, vignetteColor, vignetteStart, vignetteEnd }) => ({
    center: vignetteCenter,
    color: vignetteColor.slice(0, 3),
    edges: rampOf(vignetteStart, vignetteEnd),
  }),
  glsl: 'return mix(image.rgb, color, smoothRamp(distance(uv, center), edges));',
});
