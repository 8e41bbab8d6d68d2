import { createCanvas, createCanvas2D } from '../base/canvas.js';
import type { Encoding, Pixels } from '../media/pictures.js';
import { encodePng } from './encode-png.js';

/**
 * Gives a blob of another type, or of none, if the browser lacks this one. The browser takes any pixels for sRGB and
 * so leaves their numbers alone. The profile is put in afterwards, which works in browsers that know no other space.
 */
export async function encodeInBrowser(pixels: Pixels, encoding: Encoding): Promise<Blob> {
  const file = await encodeUntagged(pixels, encoding);
  return encoding.tag && file.type === encoding.type ? encoding.tag(file) : file;
}

/** A 2D canvas would premultiply the pixels, and so spoil the faint ones. In Chromium a bitmap canvas does not. */
async function encodeUntagged(
  { width, height, data }: Pixels,
  { type, quality, opaque }: Encoding,
): Promise<Blob> {
  if (type === 'image/png' && !opaque)
    return encodePng({ size: [width, height], data, channels: 4, bitDepth: 8 });
  const canvas = createCanvas([width, height]);
  const bitmap = await createImageBitmap(new ImageData(data, width, height), { premultiplyAlpha: 'none' });
  (canvas as OffscreenCanvas).getContext('bitmaprenderer')!.transferFromImageBitmap(bitmap);
  // Firefox's OffscreenCanvas has a `toBlob` too, which never calls back.
  if (!('convertToBlob' in canvas))
    return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? new Blob()), type, quality));
  return canvas.convertToBlob({ type, quality }).catch(async (cause: unknown) => {
    // WebKit rejects a type that it lacks, where others give a PNG. Then it rejects a single pixel too.
    const pixel = await (createCanvas2D([1, 1]).canvas as OffscreenCanvas)
      .convertToBlob({ type })
      .catch(() => undefined);
    if (pixel) throw cause;
    return new Blob();
  });
}
