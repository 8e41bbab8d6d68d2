import type { Size } from '../../base/geometry.js';
import { toHalf } from '../half-float.js';
import type { DecodedPicture } from '../pictures.js';

const FULL = 0xffff;

let halfOfWord: Uint16Array | undefined;

/** A picture from 16-bit RGBA with straight alpha, which is premultiplied in place. */
export function deepPicture(words: Uint16Array, size: Size): DecodedPicture {
  let opaque = true;
  for (let at = 0; at < words.length; at += 4) {
    const alpha = words[at + 3]!;
    if (alpha === FULL) continue;
    opaque = false;
    for (let channel = at; channel < at + 3; channel++)
      words[channel] = (words[channel]! * alpha) / FULL + 0.5;
  }
  return premultipliedPicture(words, size, opaque);
}

function premultipliedPicture(words: Uint16Array, size: Size, opaque: boolean): DecodedPicture {
  return {
    size,
    opaque,
    format: 'rgba16f',
    texels([x, y, width, height]) {
      const halves = (halfOfWord ??= new Uint16Array(FULL + 1).map((_, word) => toHalf(word / FULL)));
      const data = new Uint16Array(4 * width * height);
      for (let row = 0, to = 0; row < height; row++)
        for (let from = 4 * ((y + row) * size[0] + x), end = from + 4 * width; from < end;)
          data[to++] = halves[words[from++]!]!;
      return { data };
    },
    reduce: (reduced) =>
      Promise.resolve(premultipliedPicture(averaged(words, size, reduced), reduced, opaque)),
    close: () => {},
  };
}

/** Calls `add` with each old pixel that new pixel `index` covers along one axis, and its share in that. */
function cover(index: number, span: number, last: number, add: (old: number, share: number) => void): void {
  const [start, end] = [index * span, (index + 1) * span];
  for (let old = Math.floor(start); old < end && old <= last; old++)
    add(old, (Math.min(old + 1, end) - Math.max(old, start)) / span);
}

/** Each new pixel is the mean of the area that it covers. */
function averaged(words: Uint16Array, [width, height]: Size, [across, down]: Size): Uint16Array {
  const result = new Uint16Array(4 * across * down);
  const [line, sums] = [new Float32Array(4 * width), new Float32Array(4 * across)];
  for (let y = 0; y < down; y++) {
    line.fill(0);
    cover(y, height / down, height - 1, (row, share) => {
      for (let at = 0, from = row * line.length; at < line.length; at++)
        line[at]! += words[from + at]! * share;
    });
    sums.fill(0.5);
    for (let x = 0; x < across; x++) {
      cover(x, width / across, width - 1, (column, share) => {
        for (let channel = 0; channel < 4; channel++)
          sums[4 * x + channel]! += line[4 * column + channel]! * share;
      });
    }
    result.set(sums, y * sums.length);
  }
  return result;
}
