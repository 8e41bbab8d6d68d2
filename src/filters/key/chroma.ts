import type { Params, ParamSpecs } from '../../base/params.js';
import type { Uniforms } from '../../core/index.js';
import { rampOf } from '../ramp.js';

export const CHROMA_PARAMS = {
  /** The key. */
  colorToReplace: { type: 'color', default: [0, 1, 0] },
  /** Chroma within this of the key's vanishes. A high one keys greys too. */
  thresholdSensitivity: { type: 'number', default: 0.4, range: [0, 1] },
  /** For this much further it is translucent. */
  smoothing: { type: 'number', default: 0.1, range: [0, 0.5], limits: [0, 10] },
} as const satisfies ParamSpecs;

/** Declares `float chromaLength(vec3)`: how far a colour, or a difference of two, lies from grey in Cr and Cb. */
export const CHROMA_LENGTH = `float chromaLength(vec3 color) {
  return length(vec2(0.7132, 0.5647) * (color.rb - dot(color, vec3(0.2989, 0.5866, 0.1145))));
}`;

export function chromaUniforms({
  colorToReplace,
  thresholdSensitivity,
  smoothing,
}: Params<typeof CHROMA_PARAMS>): Uniforms {
  return {
    key: colorToReplace.slice(0, 3),
    edges: rampOf(thresholdSensitivity, thresholdSensitivity + smoothing),
  };
}
