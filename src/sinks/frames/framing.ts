import {
  confine,
  fitRect,
  FITS,
  premultiply,
  sameNumbers,
  sizeOf,
  toUv,
  wholeRect,
  type Color,
  type Fit,
  type Rect,
  type Size,
} from '../../core/geometry.js';
import type { Params, ParamSpecs } from '../../core/params.js';
import { composite, createStage } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';

/** How a picture is placed in the frames that leave the graph. */
export interface Framing {
  /** Default: the picture's own. */
  size?: Size;
  /** For a picture of another shape than `size`. Default `contain`. */
  fit?: Fit;
  /** Shows around and through the picture. Default transparent, which is black in video. */
  background?: Color;
}

export const FRAMING = {
  size: { type: 'size', default: undefined },
  fit: { type: 'choice', options: FITS, default: 'contain' },
  background: { type: 'color', default: [0, 0, 0, 0] },
} as const satisfies ParamSpecs;

/** The image in 8 bits, placed in its frame. */
export function framed(image: Recipe, framing: Params<typeof FRAMING>): Recipe {
  const { size = image.fullSize, fit } = framing;
  const background = premultiply(framing.background);
  const box = wholeRect(size);
  // An odd row or column that an encoder cannot take is cut off: scaling it away would soften everything.
  const isTrimmed = image.fullSize.every((side, axis) => side === size[axis] || side === size[axis]! + 1);
  const placed = isTrimmed ? wholeRect(image.fullSize) : fitRect(image.fullSize, size, fit);
  const at = confine(placed, box);
  const visible: Rect = [at[0] - placed[0], at[1] - placed[1], at[2], at[3]];
  const isBacked = background[3] !== 0 && image.content !== 'opaque';
  const stage = createStage({
    name: 'frame',
    size: sizeOf(at),
    fullSize: sizeOf(at),
    inputs: { image: { image, window: sameNumbers(at, placed) ? undefined : toUv(visible, sizeOf(placed)) } },
    format: 'rgba8',
    ...(isBacked && {
      alpha: 'premultiplied',
      uniforms: { background },
      glsl: 'return image + background * (1.0 - image.a);',
    }),
  });
  if (sameNumbers(at, box)) return stage;
  const bars = { name: 'letterbox', size, fullSize: size, background };
  return composite({ ...bars, content: 'premultiplied', format: 'rgba8', layers: [{ stage, at }] });
}
