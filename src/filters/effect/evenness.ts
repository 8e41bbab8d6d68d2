// Tells the small marks on an even surface from edges and texture. Contrast is a ratio, so dark and light count alike.
import { draw, type BuildTools, type Recipe } from '../../core/index.js';
import { gaussianBlur } from '../blur/gaussian-blur.js';
import { LUMINANCE } from '../luminance.js';

// An edge shows in the contrast nearby, and a single hair only in this pixel's own.
const CONTRAST = `float contrastWith(vec3 mean, vec3 color) {
  return length(color - mean) * 0.577 / (max(luminance(mean), 0.0) + 0.05) * contrastScale;
}
float evenness(vec3 color, vec3 mean, float energy) {
  return 1.0 - smoothstep(0.8, 1.6, max(4.0 * sqrt(energy), 0.5 * contrastWith(mean, color)));
}`;

/** Declares `evenness(color, mean, energy)`. It needs the uniform `contrastScale`, which is 1 / `edgeThreshold`. */
export const EVENNESS = [LUMINANCE, CONTRAST];

/** The two images that `evenness` reads: the colour near each pixel, and how much that varies. */
export function surroundingsOf(
  name: string,
  image: Recipe,
  blurRadiusInPixels: number,
  edgeThreshold: number,
  apply: BuildTools['apply'],
): { mean: Recipe; energy: Recipe } {
  const mean = apply(gaussianBlur, { blurRadiusInPixels }, image);
  const squared = draw({
    name: `${name} (contrast)`,
    inputs: { image, mean },
    helpers: EVENNESS,
    uniforms: { contrastScale: 1 / edgeThreshold },
    glsl: `float contrast = contrastWith(mean.rgb, image.rgb);
      return vec3(min(contrast * contrast / 16.0, 1.0));`,
  });
  return { mean, energy: apply(gaussianBlur, { blurRadiusInPixels }, squared) };
}
