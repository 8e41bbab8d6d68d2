import type { Pixels } from '../../media/pictures.js';

export const ALPHA_SIDES = ['left', 'right', 'top', 'bottom'] as const;
/** Which half of a frame holds the alpha. */
export type AlphaSide = (typeof ALPHA_SIDES)[number];

export interface Halves {
  readonly alphaSide: AlphaSide;
  readonly premultiplied: boolean;
}

/** A pixel is lit if some channel is above this level. */
export const LIT = 24;
/** Compression lifts premultiplied colour above its alpha, but seldom by this much. */
export const EXCESS = 32;
/** The largest share of lit pixels that may do so in premultiplied art. */
export const MAX_EXCESS_SHARE = 0.15;
const MIN_LIT_PIXELS = 50;
/** A half with less tint than this, in levels, is grey. */
const MIN_TINT = 10;
/** Of the mask of grey art, each way: how often it must pass from clear to lit, and how far its edges must agree with the art's. */
const [MIN_CROSSINGS, MIN_AGREEMENT] = [10, 0.6];

/** The evidence for one side being the mask. */
interface Candidate {
  readonly alphaSide: AlphaSide;
  /** Whether that half is grey or pure red. */
  readonly isMask: boolean;
  /** How colourful the other half is, in levels. */
  readonly tint: number;
  /** The share of lit colour that is brighter than its alpha. */
  readonly excess: number;
  /** The share of the lit mask that has colour. */
  readonly cover: number;
  /** Whether the mask has an outline, and the colour rises and falls with it, both across and down. */
  readonly sharesOutline: boolean;
}

/** Tells which half of some frames is the mask, or nothing if they leave any doubt. */
export function detectHalves(frames: readonly Pixels[]): Halves | undefined {
  const candidates = ALPHA_SIDES.map((side) => weigh(frames, side))
    .filter(({ isMask }) => isMask)
    .sort((a, b) => a.excess - b.excess);
  const [best, next] = candidates;
  // Grey art looks like a mask too, but only the true mask is never darker than its partner.
  if (best && best.excess <= MAX_EXCESS_SHARE) {
    const standsOut = !next || next.excess >= 2 * best.excess + 0.02;
    // A black-and-white movie may have one half brighter throughout, but its halves show different things.
    const isArt = best.tint >= MIN_TINT || best.sharesOutline;
    return standsOut && isArt ? { alphaSide: best.alphaSide, premultiplied: true } : undefined;
  }
  const straight = candidates.filter(({ tint, cover }) => tint >= MIN_TINT && cover >= 0.9);
  return straight.length === 1 ? { alphaSide: straight[0]!.alphaSide, premultiplied: false } : undefined;
}

function weigh(frames: readonly Pixels[], alphaSide: AlphaSide): Candidate {
  const color = { lit: 0, tint: 0, excess: 0 };
  const mask = { lit: 0, tint: 0, notRed: 0, covered: 0 };
  const edges = [0, 1].map(() => ({ agreeing: 0, all: 0, crossings: 0 }));
  for (const { width, height, data } of frames) {
    const beside = alphaSide === 'left' || alphaSide === 'right';
    const [columns, rows] = beside ? [width / 2, height] : [width, height / 2];
    const toSecondHalf = 4 * (beside ? columns : rows * width);
    const maskOffset = alphaSide === 'left' || alphaSide === 'top' ? 0 : toSecondHalf;
    const brightest = (at: number): number => Math.max(data[at]!, data[at + 1]!, data[at + 2]!);
    const tintAt = (at: number): number => brightest(at) - Math.min(data[at]!, data[at + 1]!, data[at + 2]!);

    for (let pixel = 0; pixel < columns * rows; pixel++) {
      const [x, y] = [pixel % columns, Math.floor(pixel / columns)];
      const first = 4 * (y * width + x);
      const [inMask, inColor] = [first + maskOffset, first + toSecondHalf - maskOffset];
      const compareWith = (back: number, sums: (typeof edges)[number]): void => {
        const product =
          (data[inMask]! - data[inMask - back]!) * (brightest(inColor) - brightest(inColor - back));
        sums.crossings += Number(data[inMask]! > LIT !== data[inMask - back]! > LIT);
        sums.agreeing += product;
        sums.all += Math.abs(product);
      };
      if (x) compareWith(4, edges[0]!);
      if (y) compareWith(4 * width, edges[1]!);
      const hasColor = brightest(inColor) > LIT;
      if (hasColor) {
        color.lit++;
        color.tint += tintAt(inColor);
        color.excess += Number(brightest(inColor) > data[inMask]! + EXCESS);
      }
      if (brightest(inMask) > LIT) {
        mask.lit++;
        mask.tint += tintAt(inMask);
        mask.notRed += Math.max(data[inMask + 1]!, data[inMask + 2]!);
        mask.covered += Number(hasColor);
      }
    }
  }
  const hasEvidence = Math.min(color.lit, mask.lit) >= MIN_LIT_PIXELS;
  return {
    alphaSide,
    isMask: hasEvidence && (mask.tint / mask.lit <= 3 || mask.notRed / mask.lit <= 12),
    tint: color.tint / color.lit,
    excess: color.excess / color.lit,
    cover: mask.covered / mask.lit,
    sharesOutline: edges.every(
      ({ agreeing, all, crossings }) => crossings >= MIN_CROSSINGS && agreeing > MIN_AGREEMENT * all,
    ),
  };
}
