import { deflater, inflater } from '../../base/zlib.js';
import { bytesOfText, joined, textAt, viewOf, type Bytes } from '../binary.js';
import type { Primaries } from '../color/gamut.js';
import { chunksOf, createChunk, PNG_SIGNATURE } from './png-chunks.js';
import type { Container, PictureTags } from './tags.js';

const TAGS = ['cICP', 'iCCP', 'sRGB', 'gAMA', 'cHRM', 'eXIf'];
const MAX_PROFILE_BYTES = 2 ** 24;

/** Hands on what `parts` inflate to, a piece at a time, until `take` returns false. */
export async function inflate(parts: Uint8Array[], take: (piece: Uint8Array) => boolean): Promise<void> {
  const reader = new Blob(parts as Bytes[])
    .stream()
    .pipeThrough(await inflater())
    .getReader();
  try {
    for (let read; !(read = await reader.read()).done && take(read.value););
  } finally {
    reader.cancel().catch(() => {});
  }
}

async function profileIn(body: Uint8Array): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  // After its name come a zero and the number of the compression method.
  await inflate([body.subarray(body.indexOf(0) + 2)], (piece) => {
    pieces.push(piece);
    return (length += piece.length) <= MAX_PROFILE_BYTES;
  });
  return joined(pieces);
}

function fractionsIn(body: Uint8Array, length: number): number[] {
  return Array.from({ length }, (_, index) => viewOf(body).getUint32(4 * index) / 1e5);
}

export const PNG: Container = {
  recognises: (file) => textAt(file, 0, 8) === PNG_SIGNATURE,

  // The tags of colour are in order of rank: the first that a file has says it all.
  async read(file): Promise<PictureTags> {
    const found: Partial<Record<string, Uint8Array>> = {};
    for (const { type, body } of chunksOf(file))
      if (type === 'IHDR' || TAGS.includes(type)) found[type] ??= body;
    const { IHDR, cICP, iCCP, sRGB, gAMA, cHRM, eXIf } = found;
    const tags = { deep: IHDR?.[8] === 16, exif: eXIf };
    if (cICP) return { ...tags, codes: [cICP[0]!, cICP[1]!] };
    if (iCCP) return { ...tags, icc: await profileIn(iCCP) };
    if (sRGB) return tags;
    const [x, y, ...primaries] = cHRM ? fractionsIn(cHRM, 8) : [];
    return {
      ...tags,
      gamma: gAMA && fractionsIn(gAMA, 1)[0],
      chromaticities: cHRM && { white: [x!, y!], primaries: primaries as unknown as Primaries },
    };
  },

  async rewrite(file, { icc, exif }) {
    const added = exif ? createChunk('eXIf', exif as Bytes) : [];
    if (icc) {
      const packed = await new Response(
        new Blob([icc as Bytes]).stream().pipeThrough(await deflater()),
      ).arrayBuffer();
      added.unshift(...createChunk('iCCP', joined([bytesOfText('ICC profile\0\0'), new Uint8Array(packed)])));
    }
    const parts: Uint8Array[] = [];
    let copied = 0;
    for (const { type, start, end } of chunksOf(file)) {
      if (type === 'IHDR') parts.push(file.subarray(copied, end), ...added);
      else if (TAGS.includes(type)) parts.push(file.subarray(copied, start));
      else continue;
      copied = end;
    }
    return [...parts, file.subarray(copied)];
  },
};
