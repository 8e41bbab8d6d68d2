import { defineFilter, draw } from '../../core/index.js';
import { SIGMA } from '../blur/sigma.js';
import { EVENNESS, surroundingsOf } from './evenness.js';

// It judges by ratios, never by how light a colour is, so that every skin tone is treated alike.
const SKIN = `float band(float value, vec4 edges) {
  float rise = clamp(min((value - edges.x) / (edges.y - edges.x), (edges.w - value) / (edges.w - edges.z)), 0.0, 1.0);
  return rise * rise * (3.0 - 2.0 * rise);
}
float skinLikeness(vec3 color) {
  float warmth = (color.r - color.b) / max(color.r, 1e-3);
  float hue = (color.g - color.b) / max(color.r - color.b, 1e-3);
  return band(warmth, vec4(0.02, 0.06, 0.75, 0.9)) * band(hue, vec4(-0.35, -0.05, 0.8, 1.0));
}`;

/**
 * Evens out skin where it varies little, and leaves eyes, hair, edges and other colours sharp.
 *
 * It judges by ratios, so dark and light skin are treated alike. It finds no faces: wood and sand are smoothed
 * too.
 */
export const skinSmoothing = defineFilter({
  name: 'skinSmoothing',
  params: {
    /** From the original, at 0, to the whole effect. */
    amount: { type: 'number', default: 0.75, range: [0, 1], limits: [0, 1] },
    /** About the size of the marks to remove. */
    blurRadiusInPixels: { ...SIGMA, default: 5, range: [0, 20] },
    /** Contrast, as a share of the brightness nearby, above which detail starts to be kept. */
    edgeThreshold: { type: 'number', default: 0.07, range: [0.01, 0.2], limits: [1e-3, 10] },
    /** Turn it off to smooth every colour, as for a black and white picture. */
    skinOnly: { type: 'boolean', default: true },
  },
  build({ amount, blurRadiusInPixels, edgeThreshold, skinOnly }, [image]) {
    return draw({
      name: 'skinSmoothing',
      inputs: { image, around: surroundingsOf('skinSmoothing', image, blurRadiusInPixels, edgeThreshold) },
      helpers: [...EVENNESS, SKIN],
      uniforms: { amount, skinOnly, contrastScale: 1 / edgeThreshold },
      glsl: `float share = amount * evenness(image.rgb, around) * (skinOnly ? skinLikeness(around.rgb) : 1.0);
        return mix(image.rgb, around.rgb, share);`,
    });
  },
});
