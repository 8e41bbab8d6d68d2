import { textAt } from '../binary.js';
import { readUpTo, type ByteReader } from '../bytes/byte-reader.js';

export type AnimationFormat = 'GIF' | 'PNG' | 'WebP';

/** By the file's first bytes, if it is in a format for pictures that may move. */
export async function animationFormatOf(reader: ByteReader): Promise<AnimationFormat | undefined> {
  const start = textAt(await readUpTo(reader, 0, 12), 0, 12);
  if (/^GIF8[79]a/.test(start)) return 'GIF';
  if (start.startsWith('\x89PNG')) return 'PNG';
  if (/^RIFF.{4}WEBP/s.test(start)) return 'WebP';
}
