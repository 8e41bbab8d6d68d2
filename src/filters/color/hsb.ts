import { glMatrix, vec3, quat } from 'gl-matrix';
import { defineFilter } from '../../core/index.js';

const WEIGHTS: vec3 = [0.3, 0.59, 0.11];
const PRIMARIES: vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Turns hue about the grey axis at constant luminosity, then scales saturation and brightness. */
export const hsb = defineFilter({
  name: 'hsb',
  params: {
    /** Above 0, red turns towards green. */
    rotateHue: { type: 'number', default: 0, range: [-180, 180], unit: 'degrees' },
    /** Multiplies saturation. */
    adjustSaturation: { type: 'number', default: 1, range: [0, 2] },
    /** Multiplies brightness. */
    adjustBrightness: { type: 'number', default: 1, range: [0, 2] },
  },
  uniforms({ rotateHue, adjustSaturation, adjustBrightness }) {
    const greyAxis = vec3.normalize([], [1, 1, 1]);
    const turn = quat.setAxisAngle([], greyAxis, glMatrix.toRadian(rotateHue));
    // It is all linear, so what becomes of the primaries is the matrix.
    const columns = PRIMARIES.flatMap((primary) => {
      const turned = vec3.transformQuat([], primary, turn);
      const [before, after] = [vec3.dot(primary, WEIGHTS), vec3.dot(turned, WEIGHTS)];
      return Array.from(turned, (value) => adjustBrightness * (before + adjustSaturation * (value - after)));
    });
    return { adjustment: columns };
  },
  glsl: 'return adjustment * image.rgb;',
});
