// Browsers give only 8 bits of a PNG.
import { viewOf } from '../binary.js';
import type { DecodedPicture } from '../pictures.js';
import { deepPicture } from './deep-picture.js';
import { chunksOf, paeth } from './png-chunks.js';
import { inflate } from './png.js';

/** By colour type: grey, RGB, grey with alpha, and RGBA. */
const CHANNELS: Readonly<Record<number, number>> = { 0: 1, 2: 3, 4: 2, 6: 4 };

type Pass = readonly [left: number, top: number, stepX: number, stepY: number];

const ADAM7: readonly Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** `line` starts with its filter's number, as does `above`, which is all zeros over a pass's first row. */
function unfilter(line: Uint8Array, above: Uint8Array, pixelBytes: number): void {
  const filter = line[0]!;
  if (filter > 4) throw new Error('One of its rows is damaged.');
  for (let at = 1; filter && at < line.length; at++) {
    const left = at > pixelBytes ? line[at - pixelBytes]! : 0;
    if (filter === 4) line[at]! += paeth(left, above[at]!, at > pixelBytes ? above[at - pixelBytes]! : 0);
    else line[at]! += filter === 1 ? left : filter === 2 ? above[at]! : (left + above[at]!) >> 1;
  }
}

/** A 16-bit PNG, whose size has been checked, turned upright by an EXIF `orientation`. */
export async function decodeDeepPng(file: Uint8Array, orientation: number): Promise<DecodedPicture> {
  const chunks = [...chunksOf(file)];
  const bodiesOf = (wanted: string): Uint8Array[] =>
    chunks.flatMap(({ type, body }) => (type === wanted ? [body] : []));
  const header = viewOf(chunks[0]!.body);
  const [width, height, channels] = [header.getUint32(0), header.getUint32(4), CHANNELS[header.getUint8(9)]];
  if (chunks[0]!.type !== 'IHDR' || !channels || !width || !height) throw new Error('Its header is damaged.');
  const [green, blue] = channels < 3 ? [0, 0] : [2, 4];
  const key = bodiesOf('tRNS').map((body) => [0, green, blue].map((at) => viewOf(body).getUint16(at)))[0];

  const turned = orientation > 4;
  const [backX, backY] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const words = new Uint16Array(4 * width * height);
  function place(line: Uint8Array, row: number, [left, , stepX]: Pass): void {
    const view = viewOf(line);
    const y = backY ? height - 1 - row : row;
    for (let column = left, from = 1; column < width; column += stepX, from += 2 * channels!) {
      const x = backX ? width - 1 - column : column;
      const to = 4 * (turned ? x * height + y : y * width + x);
      words[to] = view.getUint16(from);
      words[to + 1] = view.getUint16(from + green);
      words[to + 2] = view.getUint16(from + blue);
      const isKeyed = key?.every((word, channel) => word === words[to + channel]);
      words[to + 3] = channels! % 2 ? (isKeyed ? 0 : 0xffff) : view.getUint16(from + 2 * channels! - 2);
    }
  }

  /** Yields each line to be filled, and goes on once it has been. */
  function* lines(): Generator<Uint8Array, undefined> {
    for (const pass of header.getUint8(12) ? ADAM7 : [[0, 0, 1, 1] as const]) {
      const [left, top, stepX, stepY] = pass;
      const length = 1 + 2 * channels! * Math.ceil((width - left) / stepX);
      let [line, above] = [new Uint8Array(length), new Uint8Array(length)];
      for (let row = top; row < height && left < width; row += stepY) {
        yield line;
        unfilter(line, above, 2 * channels!);
        place(line, row, pass);
        [line, above] = [above, line];
      }
    }
  }

  const wanted = lines();
  let empty = wanted.next().value;
  await inflate(bodiesOf('IDAT'), (piece) => {
    while (empty && piece.length) {
      const length = Math.min(empty.length, piece.length);
      empty.set(piece.subarray(0, length));
      piece = piece.subarray(length);
      empty = length < empty.length ? empty.subarray(length) : wanted.next().value;
    }
    return !!empty;
  });
  if (empty) throw new Error('It is cut short.');
  return deepPicture(words, turned ? [height, width] : [width, height]);
}
