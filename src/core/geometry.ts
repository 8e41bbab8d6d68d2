export type Point = readonly [x: number, y: number];
export type Size = readonly [width: number, height: number];
export type Rect = readonly [x: number, y: number, width: number, height: number];
/** Red, green, blue and optionally alpha, from 0 to 1. The alpha is straight. */
export type Color = readonly [number, number, number] | readonly [number, number, number, number];

export const UNIT_RECT: Rect = [0, 0, 1, 1];

/** The longest side and the largest area of any image, in pixels. */
export const MAX_SIDE = 32768;
export const MAX_PIXELS = 2 ** 28;

export function exceedsLimits([width, height]: Size): boolean {
  return width > MAX_SIDE || height > MAX_SIDE || width * height > MAX_PIXELS;
}

export function sameNumbers(a: ArrayLike<number> | undefined, b: ArrayLike<number> | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export function wholeRect([width, height]: Size): Rect {
  return [0, 0, width, height];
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
export function confine([x, y, w, h]: Rect, [left, top, width, height]: Rect): Rect {
  const inX = (value: number): number => Math.min(Math.max(value, left), left + width);
  const inY = (value: number): number => Math.min(Math.max(value, top), top + height);
  return between(inX(x), inY(y), inX(x + w), inY(y + h));
}

/** The ways to place a picture in a box, named as in CSS's `object-fit`. */
export const FITS = ['contain', 'cover', 'fill'] as const;
export type Fit = (typeof FITS)[number];

/** Where a picture lands in a box, centred, on whole pixels. With `cover` it overflows. */
export function fitRect(picture: Size, box: Size, fit: Fit): Rect {
  const pick = fit === 'cover' ? Math.max : Math.min;
  const [width, height] =
    fit === 'fill' ? box : scaleSize(picture, pick(box[0] / picture[0], box[1] / picture[1]));
  return [Math.round((box[0] - width) / 2), Math.round((box[1] - height) / 2), width, height];
}

export function premultiply([red, green, blue, alpha = 1]: Color): Color {
  return [red * alpha, green * alpha, blue * alpha, alpha];
}
