import { defineFilter, draw } from '../../core/index.js';
import type { Point, Rect, Size } from '../../base/geometry.js';
import { boundsOf, cornersOf } from './bounds.js';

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
    const radians = ((angle % 360) * Math.PI) / 180;
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    const [width, height] = image.fullSize;
    const fullSize =
      bounds === 'keep' ? image.fullSize : sizeFor(bounds, image.fullSize, Math.abs(cos), Math.abs(sin));
    const across: Point = [(cos * fullSize[0]) / width, (-sin * fullSize[0]) / height];
    const down: Point = [(sin * fullSize[1]) / width, (cos * fullSize[1]) / height];
    const source = ([u, v]: Point, axis: 0 | 1): number =>
      0.5 + (u - 0.5) * across[axis] + (v - 0.5) * down[axis];
    const reach = (area: Rect): Rect => boundsOf(cornersOf(area).map((at) => [source(at, 0), source(at, 1)]));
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

function sizeFor(bounds: 'grow' | 'crop', size: Size, cos: number, sin: number): Size {
  const turned = ([width, height]: Size): Size => [width * cos + height * sin, width * sin + height * cos];
  // The slack absorbs the rounding of a right angle's cosine.
  if (bounds === 'grow') return [Math.ceil(turned(size)[0] - 1e-6), Math.ceil(turned(size)[1] - 1e-6)];
  const shape: Size = sin > cos ? [size[1], size[0]] : size;
  const scale = Math.min(size[0] / turned(shape)[0], size[1] / turned(shape)[1]);
  const side = (axis: 0 | 1): number => Math.max(1, Math.floor(shape[axis] * scale + 1e-6));
  return [side(0), side(1)];
}
