import type { Samples } from './encode-png.js';
import { readImage, type ReadbackOptions } from './read-node.js';
import type { Subject } from './readback.js';

/** Straight colour in 16 bits. It is read as two images of bytes, which take half the memory of one of floats. */
export async function readWords(subject: Subject, options: ReadbackOptions): Promise<Samples> {
  const [first, second] = await Promise.all([
    readImage(subject, { ...options, words: 'rg' }),
    readImage(subject, { ...options, words: 'ba' }),
  ]);
  const [redGreen, blueAlpha] = [first, second].map(({ values }) => new Uint16Array(values.buffer)) as [
    Uint16Array,
    Uint16Array,
  ];
  let channels: 3 | 4 = 3;
  for (let at = 1; at < blueAlpha.length && channels === 3; at += 2)
    if (blueAlpha[at] !== 0xffff) channels = 4;
  const words = new Uint16Array((redGreen.length / 2) * channels);
  for (let from = 0, to = 0; to < words.length; from += 2, to += channels) {
    words[to] = redGreen[from]!;
    words[to + 1] = redGreen[from + 1]!;
    words[to + 2] = blueAlpha[from]!;
    if (channels === 4) words[to + 3] = blueAlpha[from + 1]!;
  }
  return { size: first.size, data: new Uint8Array(words.buffer), channels, bitDepth: 16 };
}
