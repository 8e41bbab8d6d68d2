import { defineFilter, draw } from '../../core/index.js';
import { turnOf } from './turn.js';

/** Turns the image about its centre, with smooth edges. Right angles move whole pixels. */
export const rotate = defineFilter({
  name: 'rotate',
  params: {
    /** Clockwise. */
    angle: { type: 'number', default: 0, range: [-180, 180], unit: 'degrees' },
    /** `grow` holds all of the image, `keep` has its size, and `crop` is the largest such shape with no empty corner. */
    bounds: { type: 'choice', default: 'grow', options: ['grow', 'keep', 'crop'] },
  },
  build({ angle, bounds }, [image]) {
    const { fullSize, across, down, reach } = turnOf(image.fullSize, angle, bounds);
    return draw({
      name: 'rotate',
      fullSize,
      inputs: { image: { image, reach } },
      alpha: 'premultiplied',
      opaque: bounds === 'crop' && image.content === 'opaque',
      uniforms: { across, down },
      glsl: `vec2 offset = (uv.x - 0.5) * across + (uv.y - 0.5) * down;
        vec2 cover = clamp((0.5 - abs(offset)) * imageSize + 0.5, 0.0, 1.0);
        return image(0.5 + offset)${bounds === 'crop' ? '' : ' * cover.x * cover.y'};`,
    });
  },
});
