import { FramepipeError, show } from './errors.js';

/** [x, y], from the top left. */
export type Point = readonly [x: number, y: number];
/** [width, height]. */
export type Size = readonly [width: number, height: number];
/** [x, y, width, height], from the top left. */
export type Rect = readonly [x: number, y: number, width: number, height: number];
/** Red, green, blue and optionally alpha, from 0 to 1. The alpha is straight. */
export type Color = readonly [number, number, number] | readonly [number, number, number, number];

export const UNIT_RECT: Rect = [0, 0, 1, 1];

/** The longest side and the largest area of any image, in pixels. */
export const MAX_SIDE = 32768;
export const MAX_PIXELS = 2 ** 28;

export function checkPoint(point: Point): Point {
  if (Number.isFinite(point?.[0]) && Number.isFinite(point[1])) return [point[0], point[1]];
  throw new FramepipeError('INVALID_ARGUMENT', `${show(point)} is not a point. Pass [x, y].`);
}

export function exceedsLimits([width, height]: Size): boolean {
  return width > MAX_SIDE || height > MAX_SIDE || width * height > MAX_PIXELS;
}

export function sameNumbers(a: ArrayLike<number> | undefined, b: ArrayLike<number> | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export function wholeRect(size: Size): Rect {
  return [0, 0, size[0], size[1]];
}

export function sizeOf(rect: Rect): Size {
  return [rect[2], rect[3]];
}

export function scaleSize([width, height]: Size, scale: number): Size {
  return [Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale))];
}

/** A rect in pixels as a rect in 0…1 of an image of `size`. */
export function toUv([x, y, w, h]: Rect, [width, height]: Size): Rect {
  return [x / width, y / height, w / width, h / height];
}

export function liesWithin([x, y, w, h]: Rect, [width, height]: Size): boolean {
  return x >= 0 && y >= 0 && w > 0 && h > 0 && x + w <= width && y + h <= height;
}

export function between(left: number, top: number, right: number, bottom: number): Rect {
  return [left, top, right - left, bottom - top];
}

export function grow([x, y, w, h]: Rect, byX: number, byY: number): Rect {
  return [x - byX, y - byY, w + 2 * byX, h + 2 * byY];
}

export function union(a: Rect, b: Rect): Rect {
  const right = Math.max(a[0] + a[2], b[0] + b[2]);
  const bottom = Math.max(a[1] + a[3], b[1] + b[3]);
  return between(Math.min(a[0], b[0]), Math.min(a[1], b[1]), right, bottom);
}

/** Moves each edge of `rect` inside `bounds`: their intersection, or the nearest edge if they have none. */
export function confine(rect: Rect, bounds: Rect): Rect {
  const inside = (axis: 0 | 1, past: number): number =>
    Math.min(Math.max(rect[axis] + past, bounds[axis]), bounds[axis] + bounds[axis ? 3 : 2]);
  return between(inside(0, 0), inside(1, 0), inside(0, rect[2]), inside(1, rect[3]));
}

export function isEmpty(rect: Rect): boolean {
  return !(rect[2] > 0 && rect[3] > 0);
}

/** Where `part` lies in `whole`, in 0…1. */
export function partOf(part: Rect, whole: Rect): Rect {
  const { 0: left, 1: top, 2: width, 3: height } = whole;
  return [(part[0] - left) / width, (part[1] - top) / height, part[2] / width, part[3] / height];
}

/** The ways to place a picture in a box: those of CSS's `object-fit`, and matching one side. */
export const FITS = ['contain', 'cover', 'fill', 'none', 'scale-down', 'width', 'height'] as const;
/**
 * How a picture sits in a box.
 * - `fill` stretches it to the box's shape.
 * - `contain` fits it inside, and `scale-down` does so without enlarging it.
 * - `cover` covers the box.
 * - `width` and `height` match that side.
 * - `none` keeps its size.
 */
export type Fit = (typeof FITS)[number];

export const CENTRE: Point = [0.5, 0.5];

/** The size that a picture takes in a box. */
export function fitSize([width, height]: Size, box: Size, fit: Fit): Size {
  if (fit === 'fill') return box;
  const [across, down] = [box[0] / width, box[1] / height];
  const scale = {
    contain: Math.min(across, down),
    cover: Math.max(across, down),
    none: 1,
    'scale-down': Math.min(across, down, 1),
    width: across,
    height: down,
  }[fit];
  return [width * scale, height * scale];
}

/** Where a picture lands in a box, on whole pixels. It may overflow. `align` shares out the slack. */
export function fitRect(picture: Size, box: Size, fit: Fit, align = CENTRE, zoom = 1): Rect {
  const size = scaleSize(fitSize(picture, box, fit), zoom);
  const offset = (axis: 0 | 1): number => Math.round((box[axis] - size[axis]) * align[axis]);
  return [offset(0), offset(1), ...size];
}

export function premultiply([red, green, blue, alpha = 1]: Color): Color {
  return [red * alpha, green * alpha, blue * alpha, alpha];
}
