import { defineFilter } from '../../core/filter/define-filter.js';

/** Fades to a colour towards the edges. Distances are in 0…1 of the image, so the shape follows its aspect. */
export const vignette = defineFilter({
  name: 'vignette',
  params: {
    vignetteCenter: { type: 'point', default: [0.5, 0.5] },
    vignetteColor: { type: 'color', default: [0, 0, 0] },
    vignetteStart: { type: 'number', default: 0.3, range: [0, 1] },
    vignetteEnd: { type: 'number', default: 0.75, range: [0, 1] },
  },
  // GLSL's smoothstep is undefined for edges that meet or cross, and a slider can make them do either.
  uniforms: ({ vignetteCenter: center, vignetteColor, vignetteStart: start, vignetteEnd: end }) => ({
    center,
    color: vignetteColor.slice(0, 3),
    start,
    slope: 1 / (end - start || 1e-6),
  }),
  glsl: `float t = clamp((distance(uv, center) - start) * slope, 0.0, 1.0);
    return mix(image.rgb, color, t * t * (3.0 - 2.0 * t));`,
});
