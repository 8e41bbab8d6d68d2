import { scaleOf, type Recipe } from '../../core/index.js';

const MAX_SAMPLES_A_SIDE = 4;

/**
 * In a reduced preview, averages a hard-edged pattern over the pixels of the export that each pixel stands for.
 * `glsl` returns once, at its end. The first input must be called `image`.
 */
export function supersampled(image: Recipe, glsl: string, type: 'vec3' | 'vec4' = 'vec4'): string {
  const side = Math.min(MAX_SAMPLES_A_SIDE, Math.round(1 / scaleOf(image)));
  if (side < 2) return glsl;
  return `${type} sum = ${type}(0.0);
    vec2 corner = uv - 0.5 / imageSize;
    for (int part = 0; part < ${side ** 2}; part++) {
      uv = corner + (vec2(part % ${side}, part / ${side}) + 0.5) / (${side}.0 * imageSize);
      ${glsl.replace('return', 'sum +=')}
    }
    return sum / ${side ** 2}.0;`;
}
