import type { Size } from '../../base/geometry.js';

/** A JPEG's size follows its thumbnails and profiles. */
const HEAD_BYTES = 2 ** 21;

interface Header {
  readonly size?: Size;
  readonly isJpeg?: true;
  /** It is 8-bit sRGB with no metadata, so the code that reads tags need not be loaded. */
  readonly isPlain?: boolean;
}

/**
 * The size that a PNG, GIF or JPEG claims. A few bytes of these can ask a browser for gigabytes, where WebP and
 * AVIF are limited by their decoders.
 */
export async function readHeader(file: Blob): Promise<Header> {
  const head = new DataView(await file.slice(0, HEAD_BYTES).arrayBuffer());
  const magic = head.byteLength > 23 && head.getUint16(0);
  if (magic === 0x8950) {
    const firstTag = /IDAT|gAMA|cHRM|iCCP|cICP|eXIf/.exec(await file.slice(0, 2 ** 12).text())?.[0];
    const isPlain = firstTag === 'IDAT' && head.getUint8(24) < 16;
    return { size: [head.getUint32(16), head.getUint32(20)], isPlain };
  }
  if (magic === 0x4749) return { size: [head.getUint16(6, true), head.getUint16(8, true)], isPlain: true };
  if (magic !== 0xffd8) return {};
  let isPlain = true;
  for (let at = 2; at + 9 < head.byteLength; at += 2 + head.getUint16(at + 2)) {
    const marker = head.getUint16(at);
    // EXIF and ICC.
    isPlain &&= marker !== 0xffe1 && marker !== 0xffe2;
    // The frame headers that browsers decode: baseline, extended and progressive.
    if (marker >= 0xffc0 && marker <= 0xffc2)
      return { size: [head.getUint16(at + 7), head.getUint16(at + 5)], isJpeg: true, isPlain };
  }
  return { isJpeg: true };
}
