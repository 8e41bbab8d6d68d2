import { defineFilter } from '../../core/filter/define-filter.js';
import { rampOf } from './ramp.js';
import { RAISE } from './tones.js';

/** Maps `min`…`max` to `minOut`…`maxOut` through a gamma, as Photoshop's Levels does. Each is [red, green, blue]. */
export const levels = defineFilter({
  name: 'levels',
  params: {
    min: { type: 'vector', default: [0, 0, 0] },
    /** Above 1 lightens. Below 0.01 it acts as 0.01. */
    gamma: { type: 'vector', default: [1, 1, 1] },
    max: { type: 'vector', default: [1, 1, 1] },
    minOut: { type: 'vector', default: [0, 0, 0] },
    maxOut: { type: 'vector', default: [1, 1, 1] },
  },
  helpers: [RAISE],
  uniforms: ({ min, gamma, max, minOut, maxOut }) => ({
    black: min,
    slope: min.map((black, channel) => rampOf(black, max[channel]!)[1]),
    exponent: gamma.map((value) => 1 / Math.max(value, 0.01)),
    minOut,
    span: minOut.map((black, channel) => maxOut[channel]! - black),
  }),
  glsl: 'return minOut + span * raise(clamp((image.rgb - black) * slope, 0.0, 1.0), exponent);',
});
