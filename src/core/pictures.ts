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

/** What a context uses for files and codecs where the browser's are missing. */
export interface Adapters {
  readonly decodePicture?: (source: unknown, signal: AbortSignal | undefined) => Promise<DecodedPicture>;
  /** `pixels` have straight alpha. `quality` runs from 0 to 1. */
  readonly encodePicture?: (pixels: Pixels, type: string, quality: number | undefined) => Promise<Blob>;
}
