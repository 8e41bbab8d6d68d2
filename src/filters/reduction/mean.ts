import { draw, type Recipe } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';
import { exactly, sumAll } from './blocks.js';

/** One texel: the straight mean colour, in which each pixel counts by its alpha, and the mean alpha. */
export function meanColor(image: Recipe): Recipe {
  return draw({
    name: 'mean',
    inputs: { sum: exactly(sumAll('mean (sum)', image)) },
    alpha: 'data',
    format: 'rgba32f',
    uniforms: { pixels: image.size[0] * image.size[1] },
    glsl: 'return vec4(sum.rgb / max(sum.a, 1e-6), sum.a / pixels);',
  });
}

/** One texel: the luminance of `meanColor`, as grey. */
export function meanLuminance(image: Recipe): Recipe {
  return draw({
    name: 'mean (luminance)',
    inputs: { mean: exactly(meanColor(image)) },
    alpha: 'data',
    format: 'rgba32f',
    helpers: [LUMINANCE],
    glsl: 'return vec4(vec3(luminance(mean.rgb)), 1.0);',
  });
}

/** The output of a filter that measures one colour: that colour, in place of the image measured. */
export function showMean(
  name: string,
  mean: Recipe,
  { size, fullSize, content }: Recipe,
): { image: Recipe; data: Recipe } {
  const fill = draw({
    name,
    size,
    fullSize,
    inputs: { mean: exactly(mean) },
    alpha: 'premultiplied',
    glsl: 'return vec4(mean.rgb * mean.a, mean.a);',
  });
  return { image: { ...fill, content }, data: mean };
}
