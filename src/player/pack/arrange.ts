import { scaleSize, wholeRect, type Point, type Rect, type Size } from '../../base/geometry.js';
import { halves } from '../../filters/alpha/alpha-mask.js';
import type { AlphaSide } from '../formats/detect.js';

/** Where everything goes in a packed frame. */
export interface Arrangement {
  readonly frameSize: Size;
  readonly colorRect: Rect;
  readonly alphaRect: Rect;
  /** One for each slot. */
  readonly masks: readonly Rect[];
}

/** Keeps one part's chroma and ringing out of the next. */
const GAP = 4;
/** Some phones' decoders misplace a frame that is not whole macroblocks. */
const MACROBLOCK = 16;

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

/** Art with an odd side gains a clear row or column, since no chroma sample may straddle the seam. */
export function arrangeHalves([width, height]: Size, alphaSide: AlphaSide): Arrangement {
  const [across, down] = alphaSide === 'left' || alphaSide === 'right' ? [2, 1] : [1, 2];
  const frameSize: Size = [across * roundUp(width, 2), down * roundUp(height, 2)];
  const [colorRect, alphaRect] = halves(alphaSide, frameSize).map(([x, y]): Rect => [x, y, width, height]);
  return { frameSize, colorRect: colorRect!, alphaRect: alphaRect!, masks: [] };
}

/** The alpha goes beside the art or below it, whichever gives the shorter frame, and the masks go after it. */
export function arrangeVap(art: Size, alphaScale: number, slots: readonly Size[]): Arrangement {
  const alpha = scaleSize(art, alphaScale);
  const past = (side: number): number => roundUp(side, 2) + GAP;
  const arrange = (alphaAt: Point, masksAt: Point, rowLength: number): Arrangement => {
    const alphaRect: Rect = [...alphaAt, ...alpha];
    const masks = inRows(slots, masksAt, rowLength);
    const reach = (axis: 0 | 1): number =>
      roundUp(
        Math.max(art[axis], ...[alphaRect, ...masks].map((rect) => rect[axis] + rect[axis + 2]!)),
        MACROBLOCK,
      );
    return { frameSize: [reach(0), reach(1)], colorRect: wholeRect(art), alphaRect, masks };
  };
  const beside = arrange([past(art[0]), 0], [past(art[0]), past(alpha[1])], alpha[0]);
  const below = arrange([0, past(art[1])], [past(alpha[0]), past(art[1])], art[0] - past(alpha[0]));
  return Math.max(...below.frameSize) < Math.max(...beside.frameSize) ? below : beside;
}

function inRows(sizes: readonly Size[], [left, top]: Point, rowLength: number): Rect[] {
  let [x, y, nextRow] = [0, 0, 0];
  return sizes.map(([width, height]) => {
    if (x && x + width > rowLength) [x, y] = [0, nextRow];
    const rect: Rect = [left + x, top + y, width, height];
    x += roundUp(width, 2) + GAP;
    nextRow = Math.max(nextRow, y + roundUp(height, 2) + GAP);
    return rect;
  });
}
