import { glMatrix, mat3 } from 'gl-matrix';
import { defineFilter } from '../../core/index.js';

// Column-major, and ordered I, Q, Y, so that a turn of hue is a plain 2D rotation.
const TO_IQY: mat3 = [0.595716, 0.211456, 0.299, -0.274453, -0.522591, 0.587, -0.321263, 0.31135, 0.114];
const FROM_IQY: mat3 = [0.9563, -0.2721, -1.107, 0.621, -0.6474, 1.7046, 1, 1, 1];

/** Turns every colour about the grey axis of YIQ. */
export const hue = defineFilter({
  name: 'hue',
  params: {
    /** 0 changes nothing. */
    hue: { type: 'number', default: 90, range: [0, 360], unit: 'degrees' },
  },
  uniforms({ hue }) {
    const turn = mat3.rotate(mat3.create(), FROM_IQY, -glMatrix.toRadian(hue));
    return { turn: mat3.multiply(turn, turn, TO_IQY) };
  },
  glsl: 'return turn * image.rgb;',
});
