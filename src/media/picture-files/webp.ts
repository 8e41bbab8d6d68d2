import { bigEndian, bytesOfText, textAt, viewOf } from '../binary.js';
import type { Container, PictureTags } from './tags.js';

/** The flags of the extended header. */
export const [HAS_ICC, HAS_ALPHA, HAS_EXIF] = [0x20, 0x10, 0x08];

export type Chunk = readonly [type: string, body: Uint8Array];

const littleEndian = (value: number): Uint8Array => bigEndian(value).reverse();

/** Those of a whole file, or those within one chunk. */
export function* chunksOf(
  file: Uint8Array,
  start = 12,
  end = Math.min(file.length, 8 + viewOf(file).getUint32(4, true)),
): Generator<Chunk> {
  const view = viewOf(file);
  for (let at = start; at + 8 <= end;) {
    const length = view.getUint32(at + 4, true);
    yield [textAt(file, at, 4), file.subarray(at + 8, at + 8 + length)];
    at += 8 + length + (length & 1);
  }
}

export function fileOf(chunks: readonly Chunk[]): Uint8Array[] {
  const parts = chunks.flatMap(([type, body]) => [
    bytesOfText(type),
    littleEndian(body.length),
    body,
    new Uint8Array(body.length & 1),
  ]);
  const length = parts.reduce((sum, part) => sum + part.length, 4);
  return [bytesOfText('RIFF'), littleEndian(length), bytesOfText('WEBP'), ...parts];
}

/** Only a file with an extended header can have metadata. `first` is that header, or else the pixels. */
function extendedHeader([type, body]: Chunk): Uint8Array {
  if (type === 'VP8X') return Uint8Array.from(body);
  const lossless = type === 'VP8L';
  const bits = viewOf(body).getUint32(lossless ? 1 : 6, true);
  // The header has each side less one, as a lossless image has.
  const sides = lossless
    ? [bits & 0x3fff, (bits >> 14) & 0x3fff]
    : [(bits & 0x3fff) - 1, ((bits >> 16) & 0x3fff) - 1];
  const flags = lossless && bits & (1 << 28) ? HAS_ALPHA : 0;
  return Uint8Array.of(flags, 0, 0, 0, ...sides.flatMap((side) => [side, side >> 8, 0]));
}

export const WEBP: Container = {
  recognises: (file) => textAt(file, 0, 4) === 'RIFF' && textAt(file, 8, 4) === 'WEBP',

  read(file): PictureTags {
    const tags: PictureTags = {};
    for (const [type, body] of chunksOf(file)) {
      if (type === 'ICCP') tags.icc = body;
      // Some writers keep the name that EXIF has in a JPEG.
      if (type === 'EXIF') tags.exif = body.subarray(textAt(body, 0, 4) === 'Exif' ? 6 : 0);
    }
    return tags;
  },

  rewrite(file, { icc, exif }) {
    const old = [...chunksOf(file)];
    const header = extendedHeader(old[0]!);
    header[0] = (header[0]! & ~(HAS_ICC | HAS_EXIF)) | (icc ? HAS_ICC : 0) | (exif ? HAS_EXIF : 0);
    const chunks: Chunk[] = [
      ['VP8X', header],
      ...(icc ? [['ICCP', icc] as const] : []),
      ...old.filter(([type]) => !['VP8X', 'ICCP', 'EXIF'].includes(type)),
      ...(exif ? [['EXIF', exif] as const] : []),
    ];
    return fileOf(chunks);
  },
};
