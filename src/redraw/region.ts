import { between, confine, isEmpty, union, type Rect } from '../base/geometry.js';

/** Some pixels of an image. Its rects may overlap, unless it comes from `simplified`. */
export type Region = readonly Rect[];

/** One more draw call costs about as much as shading so many pixels. */
export const PIXELS_A_DRAW = 4096;
/** More rects than this are not worth telling apart. */
export const MAX_RECTS = 24;

export const pixelsOf = (rect: Rect): number => rect[2] * rect[3];

export function pixelsIn(region: Region): number {
  return region.reduce((sum, rect) => sum + pixelsOf(rect), 0);
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
}

export function within(region: Region, bounds: Rect): Region {
  return region.map((rect) => confine(rect, bounds)).filter((rect) => !isEmpty(rect));
}

export function intersection(a: Region, b: Region): Region {
  return b.flatMap((bounds) => within(a, bounds));
}

/** What lies above, below, left and right of `hole`. */
export function around(rect: Rect, hole: Rect): Region {
  if (!overlaps(rect, hole)) return [rect];
  const [left, top, right, bottom] = edgesOf(rect);
  const [holeLeft, holeTop, holeRight, holeBottom] = edgesOf(confine(hole, rect));
  return [
    between(left, top, right, holeTop),
    between(left, holeBottom, right, bottom),
    between(left, holeTop, holeLeft, holeBottom),
    between(holeRight, holeTop, right, holeBottom),
  ].filter((rest) => !isEmpty(rest));
}

export function without(region: Region, holes: Region): Region {
  return holes.reduce<Region>((rest, hole) => rest.flatMap((rect) => around(rect, hole)), region);
}

/** A few rects that do not overlap, and hold all of `region` and perhaps more. */
export function simplified(region: Region): Region {
  if (region.length < 2) return region;
  if (region.length > 4 * MAX_RECTS) return [region.reduce(union)];
  const merged: Rect[] = [];
  for (let rect of region) {
    for (let index; (index = merged.findIndex((other) => isWorthMerging(rect, other))) >= 0;)
      rect = union(rect, merged.splice(index, 1)[0]!);
    merged.push(rect);
  }
  const apart = merged.flatMap((rect, index) => without([rect], merged.slice(0, index)));
  return apart.length > MAX_RECTS ? [apart.reduce(union)] : apart;
}

function isWorthMerging(a: Rect, b: Rect): boolean {
  return pixelsOf(union(a, b)) <= pixelsOf(a) + pixelsOf(b) - pixelsOf(confine(a, b)) + PIXELS_A_DRAW;
}

export function edgesOf([x, y, width, height]: Rect): [
  left: number,
  top: number,
  right: number,
  bottom: number,
] {
  return [x, y, x + width, y + height];
}
