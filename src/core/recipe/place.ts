import {
  confine,
  isEmpty,
  partOf,
  sameNumbers,
  sizeOf,
  UNIT_RECT,
  wholeRect,
  type Color,
  type Rect,
  type Size,
} from '../../base/geometry.js';
import { composite, createStage, type ReadOptions } from './draw.js';
import { MAX_FOOTPRINT } from './mapping.js';
import type { Composite, Recipe } from './recipe.js';

/** Shared, so that a picture is reduced once however many displays and layers show it small. */
const halvings = new WeakMap<Recipe, Record<string, Recipe>>();

/** The image, halved until one bilinear read a pixel can show it at `shown` without skipping any. */
export function reducedFor(image: Recipe, shown: Size): Recipe {
  const halve = (axis: 0 | 1): number =>
    Math.ceil(image.size[axis] / (image.size[axis] > shown[axis] * MAX_FOOTPRINT ? 2 : 1));
  const size: Size = [halve(0), halve(1)];
  if (sameNumbers(size, image.size)) return image;
  const known = halvings.get(image) ?? {};
  halvings.set(image, known);
  const { fullSize } = image;
  const half = (known[size.join()] ??= createStage({
    name: 'halve',
    size,
    fullSize,
    inputs: { image },
    rescaling: 'never',
    presents: true,
  }));
  return reducedFor(half, shown);
}

/** The window that shows the part `at` of a picture that lies over `placed`. None if that is all of it, as it is. */
export function windowOnto(placed: Rect, at: Rect, flipX = false, flipY = false): Rect | undefined {
  const [x, y, width, height] = partOf(at, placed);
  const window: Rect = [
    flipX ? 1 - x : x,
    flipY ? 1 - y : y,
    flipX ? -width : width,
    flipY ? -height : height,
  ];
  return sameNumbers(window, UNIT_RECT) ? undefined : window;
}

interface Letterbox {
  readonly name: string;
  readonly size: Size;
  /** Where the picture lies, in whole pixels. It may overflow. */
  readonly placed: Rect;
  /** Premultiplied. It shows around and through the picture. */
  readonly background: Color;
  readonly mirror?: boolean;
}

/** One picture on a background. */
export function framed(image: Recipe, { name, size, placed, background, mirror }: Letterbox): Composite {
  const fields = { name, size, fullSize: size, content: 'premultiplied', background } as const;
  const at = confine(placed, wholeRect(size));
  if (isEmpty(at)) return composite({ ...fields, layers: [] });
  const read: ReadOptions = {
    image: reducedFor(image.reducedToward?.(sizeOf(placed)) ?? image, sizeOf(placed)),
    window: windowOnto(placed, at, mirror),
  };
  const showsThrough = image.content !== 'opaque' && background[3] !== 0;
  const stage = createStage({
    name,
    size: sizeOf(at),
    inputs: { image: read },
    presents: true,
    alpha: 'premultiplied',
    uniforms: { background },
    glsl: showsThrough ? 'return image + background * (1.0 - image.a);' : undefined,
  });
  const covers = sameNumbers(at, wholeRect(size));
  return composite({ ...fields, layers: [{ stage, at }], background: covers ? undefined : background });
}
