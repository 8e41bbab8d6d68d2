import { defineFilter } from '../../core/index.js';
import { supersampled } from '../geometry/supersample.js';
import { LUMINANCE } from '../luminance.js';

const LINES = `vec2 diagonals = vec2(uv.x + uv.y, uv.x - uv.y) * frequency + 1e-4;
  vec4 onLine = step(fract(vec4(diagonals, diagonals - 0.5)), vec4(width));
  vec4 darkEnough = step(vec4(luminance(image.rgb)), vec4(0.9999, 0.75, 0.5, 0.3));
  return vec3(1.0 - min(dot(onLine, darkEnough), 1.0));`;

/** Black diagonal lines on white, in up to four layers where the image is darker. */
export const crosshatch = defineFilter({
  name: 'crosshatch',
  params: {
    /** Between lines, in 0…1 of the image. */
    crossHatchSpacing: { type: 'number', default: 0.03, range: [0.01, 0.1], limits: [1e-4, 10] },
    /** In 0…1 of the image. */
    lineWidth: { type: 'number', default: 0.003, range: [0, 0.02], limits: [0, 10] },
  },
  rescaling: 'never',
  helpers: [LUMINANCE],
  uniforms: ({ crossHatchSpacing: spacing, lineWidth }) => ({
    frequency: 1 / spacing,
    width: lineWidth / spacing,
  }),
  glsl: (_, [image]) => supersampled(image, LINES, 'vec3'),
});
