import { type Rect, type Size } from '../../base/geometry.js';
import { defineFilter, draw } from '../../core/index.js';
import { gaussian } from '../blur/gaussian-blur.js';
import { SIGMA } from '../blur/sigma.js';
import { reduced, sizesToBlur } from './reduced.js';

/** The middle part of a picture that has the shape of `frame`. */
function coverWindow([width, height]: Size, frame: Size): Rect {
  const ratio = (frame[0] * height) / (frame[1] * width);
  const [across, down] = [Math.min(1, ratio), Math.min(1, 1 / ratio)];
  return [(1 - across) / 2, (1 - down) / 2, across, down];
}

/**
 * Puts input 2 behind the person in input 0, wherever the mask, input 1, is black.
 *
 * The backdrop is cropped to cover the picture. Where it is transparent so is the result: the room never shows.
 */
export const replaceBackground = defineFilter({
  name: 'replaceBackground',
  params: {
    /** How much of the backdrop's light spills over the person's edge, which seats them in it. */
    lightWrap: { type: 'number', default: 0.5, range: [0, 1], limits: [0, 2] },
    /** How far in it reaches, as a σ. */
    lightWrapRadius: { ...SIGMA, default: 8 },
  },
  inputCount: 3,
  build({ lightWrap, lightWrapRadius }, [image, mask, picture]) {
    const { size, fullSize } = image;
    const window = coverWindow(picture.fullSize, fullSize);
    const backdrop = draw({
      name: 'backdrop',
      size,
      fullSize,
      inputs: { image: { image: picture, window } },
    });
    const sizes = sizesToBlur(image, lightWrapRadius);
    const behind = draw({
      name: 'replaceBackground (light)',
      ...sizes,
      inputs: { backdrop: reduced(backdrop, sizes.size), mask: reduced(mask, sizes.size) },
      alpha: 'premultiplied',
      glsl: 'return backdrop * (1.0 - clamp(mask.r, 0.0, 1.0));',
    });
    return draw({
      name: 'replaceBackground',
      inputs: { image, mask, behind: backdrop, light: gaussian(behind, lightWrapRadius) },
      alpha: 'premultiplied',
      opaque: backdrop.content === 'opaque',
      uniforms: { lightWrap },
      // A screen blend: light adds, and never darkens.
      glsl: `vec3 lit = image.rgb + min(lightWrap * light.rgb, 1.0) * max(image.a - image.rgb, 0.0);
        vec4 person = vec4(lit, image.a) * clamp(mask.r, 0.0, 1.0);
        return person + behind * (1.0 - person.a);`,
    });
  },
});
