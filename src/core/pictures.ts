import type { Rect, Size } from './geometry.js';
import type { Texels } from './gpu/device.js';

/** RGBA bytes, top row first. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray<ArrayBuffer>;
}

/** An `ImageData`, what `capture` gives, or anything else of that shape. Its alpha is straight. */
export interface PixelsLike {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray | Uint8Array;
}

export function isPixels(value: unknown): value is PixelsLike {
  return ArrayBuffer.isView((value as Partial<PixelsLike> | undefined)?.data);
}

/** A picture in main memory: upright, sRGB and premultiplied. */
export interface DecodedPicture {
  readonly size: Size;
  readonly opaque: boolean;
  texels(area: Rect): Texels;
  reduce(size: Size): Promise<DecodedPicture>;
  close(): void;
}
