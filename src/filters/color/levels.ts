import { defineFilter } from '../../core/index.js';
import { rampOf } from '../ramp.js';

/** Maps `min`…`max` to `minOut`…`maxOut` through a gamma, as Photoshop's Levels does. Each is [red, green, blue]. */
export const levels = defineFilter({
  name: 'levels',
  params: {
    /** The input that becomes `minOut`. */
    min: { type: 'vector', default: [0, 0, 0] },
    /** Above 1 lightens. It acts within 0.1…10, as in Photoshop. */
    gamma: { type: 'vector', default: [1, 1, 1] },
    /** The input that becomes `maxOut`. */
    max: { type: 'vector', default: [1, 1, 1] },
    /** The darkest output. */
    minOut: { type: 'vector', default: [0, 0, 0] },
    /** The lightest output. */
    maxOut: { type: 'vector', default: [1, 1, 1] },
  },
  uniforms: ({ min, gamma, max, minOut, maxOut }) => ({
    black: min,
    slope: min.map((black, channel) => rampOf(black, max[channel]!)[1]),
    exponent: gamma.map((value) => 1 / Math.min(Math.max(value, 0.1), 10)),
    minOut,
    span: minOut.map((black, channel) => maxOut[channel]! - black),
  }),
  // pow is unsafe at 0, and even the tenth root of this floor rounds to black.
  glsl: 'return minOut + span * pow(clamp((image.rgb - black) * slope, 1e-36, 1.0), exponent);',
});
