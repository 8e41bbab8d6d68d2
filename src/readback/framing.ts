import { fitRect, FITS, premultiply, wholeRect, type Color, type Fit, type Size } from '../base/geometry.js';
import type { Params, ParamSpecs } from '../base/params.js';
import { convertSpace } from '../color/convert.js';
import type { Composite, Context, Recipe, Stage } from '../core/index.js';
import type { WorkingSpace } from '../media/color/gamut.js';
import { framed } from './letterbox.js';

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

/** The image, placed in its frame and converted to `colorSpace`. Video is sRGB, which every encoder and player takes. */
export function inFrame(
  context: Context,
  image: Recipe,
  framing: Params<typeof FRAMING>,
  colorSpace: WorkingSpace = 'srgb',
): Composite {
  const { size = image.fullSize, fit, background } = framing;
  // An odd row or column that an encoder cannot take is cut off: scaling it away would soften everything.
  const isTrimmed = image.fullSize.every((side, axis) => side === size[axis] || side === size[axis]! + 1);
  const placed = isTrimmed ? wholeRect(image.fullSize) : fitRect(image.fullSize, size, fit);
  return framed(convertSpace(image, context.colorSpace, colorSpace), {
    name: 'frame',
    size,
    placed,
    background: premultiply(background),
    fromFloats: context.precision === 'float16',
  });
}

/** The stage that draws all of a framed picture, if one does. Unlike the picture, it can share its reader's draw. */
export function ownStage({ background, layers }: Composite): Stage | undefined {
  return background ? undefined : layers[0]!.stage;
}
