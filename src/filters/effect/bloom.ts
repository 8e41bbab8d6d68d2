import { defineFilter, draw } from '../../core/index.js';
import { gaussianBlur } from '../blur/gaussian-blur.js';
import { SIGMA } from '../blur/sigma.js';
import { GROW, FADE_OUT, withRoom } from './surround.js';

/** Lets bright parts spill their light over what lies near them. */
export const bloom = defineFilter({
  name: 'bloom',
  params: {
    /** Light spills from a pixel as its largest channel rises from this to 1. */
    threshold: { type: 'number', default: 0.7, range: [0, 1], limits: [0, 1] },
    /** Multiplies the light that spills. */
    intensity: { type: 'number', default: 1, range: [0, 4], limits: [0, 100] },
    /** How far it spills, as a σ. */
    blurRadiusInPixels: { ...SIGMA, default: 12 },
    /** Adds a margin of 3σ to a picture that has alpha. An opaque one, such as a photo or a camera's, keeps its size. */
    grow: GROW,
  },
  build({ threshold, intensity, blurRadiusInPixels, grow }, [input], { apply }) {
    const spread = FADE_OUT * blurRadiusInPixels;
    const image = withRoom(input, grow && input.content !== 'opaque', [spread, spread], apply);
    const bright = draw({
      name: 'bloom (bright parts)',
      inputs: { image },
      alpha: 'premultiplied',
      opaque: true,
      uniforms: { threshold, slope: 1 / Math.max(1 - threshold, 1e-3) },
      glsl: `float peak = max(max(image.r, image.g), image.b) / max(image.a, 1e-4);
        return image * clamp((peak - threshold) * slope, 0.0, 1.0);`,
    });
    return draw({
      name: 'bloom',
      inputs: { image, spill: apply(gaussianBlur, { blurRadiusInPixels }, bright) },
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      uniforms: { intensity },
      // The light brings its own alpha, so that it survives being saved to a file.
      glsl: `vec3 light = min(spill.rgb * intensity, 1.0);
        return image + vec4(light, max(max(light.r, light.g), light.b)) * max(1.0 - image, 0.0);`,
    });
  },
});
