import { defineFilter } from '../../core/index.js';

/**
 * Applies any filter through a mask. It shows input 1, the filtered picture, where input 2 is white and opaque, and
 * input 0, the original, where that is black or transparent.
 *
 * The mask may have any size: a gradient, a canvas that the user paints, or a segmentation model's answer.
 */
export const throughMask = defineFilter({
  name: 'throughMask',
  params: {
    /** From the original, at 0, to the whole effect. */
    intensity: { type: 'number', default: 1, range: [0, 1], limits: [0, 1] },
    /** Applies the filter where the mask is black instead. */
    invert: { type: 'boolean', default: false },
  },
  inputs: { original: {}, filtered: {}, mask: {} },
  alpha: 'premultiplied',
  opaque: (_, [original, filtered]) => original.content === 'opaque' && filtered.content === 'opaque',
  glsl: `float white = clamp(dot(mask.rgb, vec3(1.0 / 3.0)), 0.0, 1.0);
    return mix(original, filtered, abs(float(invert) - white) * intensity);`,
});
