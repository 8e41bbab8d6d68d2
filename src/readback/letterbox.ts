import { dithered } from '../base/dither.js';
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
} from '../base/geometry.js';
import {
  composite,
  createStage,
  downsampled,
  type AnyRecipe,
  type Composite,
  type ReadOptions,
  type Recipe,
  type Stage,
} from '../core/index.js';

/** Gets an image that has text in it drawn afresh for a larger size on show. Text sets it, so that other pages ship none. */
export const enlarger: { enlarge?: (image: Recipe, shown: Size, always?: boolean) => Recipe } = {};

/** For stages that have a cheaper way to a smaller size than by halving. Named here, so that other pages ship none. */
export const shortcuts = new WeakMap<Recipe, (image: Stage, shown: Size) => Recipe>();

/** For images that are mostly clear: how to shade less of their picture on a background. */
export const trims = new WeakMap<Recipe, (picture: Composite, background: Color) => Composite>();

/** The image, with as much detail as it has for `shown`. One that moves has more only if it is wanted `always`. */
export function enlargedFor(image: Recipe, shown: Size, always?: boolean): Recipe {
  return enlarger.enlarge?.(image, shown, always) ?? image;
}

/** The image, small enough to be put on show at `shown` with one bilinear tap for each pixel. */
export function reducedFor(image: Recipe, shown: Size): Recipe {
  return downsampled({ name: 'image', recipe: enlargedFor(image, shown) as AnyRecipe }, shown, true).recipe;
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
  /** The picture is in floats, and leaves the graph in bytes. */
  readonly fromFloats?: boolean;
}

/** One picture on a background. */
export function framed(
  image: Recipe,
  { name, size, placed, background, mirror, fromFloats }: Letterbox,
): Composite {
  const fields = { name, size, fullSize: size, content: 'premultiplied', background } as const;
  const at = confine(placed, wholeRect(size));
  if (isEmpty(at)) return composite({ ...fields, layers: [] });
  const read: ReadOptions = {
    image: reducedFor(shortcuts.get(image)?.(image as Stage, sizeOf(placed)) ?? image, sizeOf(placed)),
    window: windowOnto(placed, at, mirror),
  };
  const showsThrough = image.content !== 'opaque' && background[3] !== 0;
  const step = {
    uniforms: { background },
    glsl: showsThrough ? 'return image + background * (1.0 - image.a);' : undefined,
  };
  const stage = createStage({
    name,
    size: sizeOf(at),
    inputs: { image: read },
    presents: true,
    alpha: 'premultiplied',
    ...(fromFloats ? dithered(sizeOf(at), step) : step),
  });
  const covers = sameNumbers(at, wholeRect(size));
  const picture = composite({
    ...fields,
    layers: [{ stage, at }],
    background: covers ? undefined : background,
  });
  return trims.get(image)?.(picture, background) ?? picture;
}
