import { FramepipeError } from '../base/errors.js';
import { exceedsLimits, MAX_PIXELS, MAX_SIDE, scaleSize, type Rect, type Size } from '../base/geometry.js';
import type { Texels } from '../base/texels.js';
import type { WorkingSpace } from './color/gamut.js';
import type { ColorProfile } from './color/profile.js';
import { fetchOk } from './fetch.js';

/** RGBA bytes, top row first. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  /** Without it they are sRGB. */
  readonly colorSpace?: WorkingSpace;
}

/** An `ImageData`, what `capture` gives, or anything else of that shape. Its alpha is straight. */
export interface PixelsLike {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray | Uint8Array;
  /** Default `srgb`. */
  readonly colorSpace?: WorkingSpace;
}

export function isPixels(value: unknown): value is PixelsLike {
  return ArrayBuffer.isView((value as Partial<PixelsLike> | undefined)?.data);
}

/** Whether every one of these RGBA pixels is. */
export function isOpaque({ buffer, byteOffset, length }: Uint8Array | Uint8ClampedArray): boolean {
  const view = new DataView(buffer, byteOffset, length);
  for (let at = 3; at < length; at += 4) if (view.getUint8(at) !== 255) return false;
  return true;
}

/** How {@link Pixels} are to be written as a file. */
export interface Encoding {
  readonly type: string;
  /** From 0 to 1. */
  readonly quality: number | undefined;
  /** Whether all the pixels are. */
  readonly opaque: boolean;
  /** Gives a PNG, a JPEG or a WebP the profile and the EXIF that it is to have, if any. */
  readonly tag?: (file: Blob) => Promise<Blob>;
  readonly hasExif: boolean;
}

/** The size that fits in `box` with the same shape, unless `size` fits as it is. */
export function reducedToFit(size: Size, box: Size): Size | undefined {
  const scale = Math.min(box[0] / size[0], box[1] / size[1]);
  return scale < 1 ? scaleSize(size, scale) : undefined;
}

/** A picture in main memory: upright and premultiplied. */
export interface DecodedPicture {
  readonly size: Size;
  readonly opaque: boolean;
  /** Default `rgba8`. */
  readonly format?: 'rgba16f';
  /** All its pixels, if they are RGBA bytes that script can read. */
  readonly bytes?: Uint8Array;
  texels(area: Rect): Texels;
  reduce(size: Size): Promise<DecodedPicture>;
  close(): void;
}

export interface DecodeOptions {
  readonly signal: AbortSignal | undefined;
  /** A decoder may reduce the picture to fit this, where that saves work. */
  readonly maxSize: Size;
  /** The context's. */
  readonly colorSpace: WorkingSpace;
  readonly float: boolean;
  readonly ignoreProfile: boolean;
  readonly libheif: (() => Promise<unknown>) | undefined;
}

export interface OpenedPicture {
  readonly picture: DecodedPicture;
  /** What its numbers mean. Default sRGB. */
  readonly colors?: ColorProfile | WorkingSpace;
  readonly exif?: Uint8Array<ArrayBuffer>;
}

const MAX_FILE_BYTES = 2 ** 29;

/** Call with what is known of a picture, before the memory for it is taken. */
export function checkPicture(name: string, size: Size | undefined, bytes = 0): void {
  if (bytes <= MAX_FILE_BYTES && !(size && exceedsLimits(size))) return;
  throw new FramepipeError(
    'TOO_LARGE',
    `${name} is ${size?.join('×') ?? 'too long'}. Keep it within ${MAX_SIDE} pixels a side, ${MAX_PIXELS} in all, and 512 MiB.`,
  );
}

/** It stops at the limit, since an address may be a camera's, whose answer never ends. */
export async function fetchPicture(
  name: string,
  url: string | URL,
  signal: AbortSignal | undefined,
): Promise<Blob> {
  const { body, headers } = await fetchOk(url, signal);
  let bytes = Number(headers.get('content-length')) > MAX_FILE_BYTES ? Infinity : 0;
  const counter = new TransformStream<Uint8Array>({
    transform(chunk, next) {
      if ((bytes += chunk.length) > MAX_FILE_BYTES) next.terminate();
      else next.enqueue(chunk);
    },
  });
  const file = await new Response(body?.pipeThrough(counter), { headers }).blob();
  checkPicture(name, undefined, bytes);
  return file;
}
