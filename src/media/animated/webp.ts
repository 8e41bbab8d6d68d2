import { viewOf } from '../binary.js';
import { chunksOf, fileOf, HAS_ALPHA, HAS_ICC, type Chunk } from '../picture-files/webp.js';
import type { Animation, AnimationFrame } from './animation.js';

const IS_ANIMATED = 0x02;
const FRAME_HEADER_BYTES = 16;

const uint24 = (bytes: Uint8Array, at: number): number =>
  bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16);

/** Nothing if it is a still. Its background colour is only a hint, which browsers ignore. */
export function readAnimatedWebp(file: Uint8Array): Animation | undefined {
  const chunks = [...chunksOf(file)];
  const [type, header] = chunks[0]!;
  if (type !== 'VP8X' || !(header[0]! & IS_ANIMATED)) return;
  const profile = chunks.filter(([name]) => name === 'ICCP');
  const isWhole = (body: Uint8Array): boolean =>
    body.length === viewOf(file).getUint32(body.byteOffset - file.byteOffset - 4, true);

  const frames = chunks
    .filter(([name, body]) => name === 'ANMF' && isWhole(body))
    .map(([, body]): AnimationFrame => ({
      area: [2 * uint24(body, 0), 2 * uint24(body, 3), uint24(body, 6) + 1, uint24(body, 9) + 1],
      delay: uint24(body, 12) / 1000,
      blends: !(body[15]! & 2),
      disposal: body[15]! & 1 ? 'clear' : 'keep',
      still() {
        const flags = HAS_ALPHA | (profile.length ? HAS_ICC : 0);
        const extended: Chunk = ['VP8X', Uint8Array.of(flags, 0, 0, 0, ...body.subarray(6, 12))];
        return fileOf([extended, ...profile, ...chunksOf(body, FRAME_HEADER_BYTES, body.length)]);
      },
    }));
  const isCutShort = file.length < 8 + viewOf(file).getUint32(4, true);
  return { size: [uint24(header, 4) + 1, uint24(header, 7) + 1], frames, isCutShort };
}
