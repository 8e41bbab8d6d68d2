import { defineFilter, draw } from '../../core/index.js';
import type { Point } from '../../base/geometry.js';
import { sumAll } from '../reduction/blocks.js';
import { FILTER_STRENGTH, lowPass } from './low-pass.js';

/** What `measure` gives for `motionDetector`. */
export interface Motion {
  /** The middle of what moves, in 0…1. Undefined if nothing does. */
  readonly centroid: Point | undefined;
  /** The share of the pixels that move. */
  readonly intensity: number;
}

/**
 * Marks the pixels that are 0.2 or more from their `lowPass` as (u, v, 1, 1), on transparency. `measure` gives a
 * {@link Motion}.
 */
export const motionDetector = defineFilter({
  name: 'motionDetector',
  params: {
    /** The share of the past in `lowPass`. */
    lowPassFilterStrength: FILTER_STRENGTH,
  },
  build({ lowPassFilterStrength: filterStrength }, [image], { apply }) {
    const moving = draw({
      name: 'motionDetector',
      inputs: { image, settled: apply(lowPass, { filterStrength }, image) },
      alpha: 'premultiplied',
      glsl: 'return vec4(uv, 1.0, 1.0) * step(0.2, distance(image.rgb, settled.rgb));',
    });
    // The place comes from `at`, since the picture has rounded it to 8 bits.
    const term = 'vec4(vec3(at, 1.0) * value.a, 1.0)';
    return { image: moving, data: sumAll('motionDetector (sum)', moving, { term }) };
  },
  decode: ([u = 0, v = 0, moving = 0, pixels = 1]): Motion => ({
    centroid: moving ? [u / moving, v / moving] : undefined,
    intensity: moving / pixels,
  }),
});
