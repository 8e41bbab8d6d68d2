// A sequence's video usability information (VUI), by section E.2 of H.265.
import type { FrameOptions } from '../frames/frame-init.js';
import type { Size } from '../../base/geometry.js';
import { matrixNamed } from '../yuv.js';
import type { BitReader } from './bit-reader.js';

/** By their numbers in H.273. */
const PRIMARIES: Partial<Record<number, string>> = { 1: 'bt709', 9: 'bt2020', 12: 'smpte432' };
const TRANSFERS: Partial<Record<number, string>> = { 16: 'pq', 18: 'hlg' };
const PIXEL_ASPECTS = [
  1,
  1,
  12 / 11,
  10 / 11,
  16 / 11,
  40 / 33,
  24 / 11,
  20 / 11,
  32 / 11,
  80 / 33,
  18 / 11,
  15 / 11,
  64 / 33,
  160 / 99,
  4 / 3,
  3 / 2,
  2,
];

/** Gives the colour tags and the pixel aspect. */
export function readVui(reader: BitReader, [width, height]: Size): FrameOptions {
  const code = reader.flag() ? reader.bits(8) : 0;
  const given = code === 255 ? reader.bits(16) / reader.bits(16) : PIXEL_ASPECTS[code];
  const aspect = given && Number.isFinite(given) ? given : 1;
  const size = {
    displayWidth: Math.round(width * Math.max(aspect, 1)),
    displayHeight: Math.round(height / Math.min(aspect, 1)),
  };
  if (reader.flag()) reader.flag();
  if (!reader.flag()) return size;
  const fullRange = !!(reader.bits(4) & 1);
  const [primaries, transfer, matrix] = reader.flag()
    ? [PRIMARIES[reader.bits(8)], TRANSFERS[reader.bits(8)], matrixNamed(reader.bits(8))]
    : [];
  return {
    ...size,
    colorSpace: {
      fullRange,
      primaries: primaries ?? null,
      transfer: transfer ?? null,
      matrix: matrix ?? null,
    },
  };
}

/** Skips what follows the part that `readVui` reads. */
export function skipVuiTail(reader: BitReader, highestSubLayer: number): void {
  if (reader.flag()) reader.skipNumbers(2);
  reader.bits(3);
  if (reader.flag()) reader.skipNumbers(4);
  if (reader.flag()) {
    reader.bits(64);
    if (reader.flag()) reader.skipNumbers(1);
    if (reader.flag()) skipHrdParameters(reader, highestSubLayer);
  }
  if (!reader.flag()) return;
  reader.bits(3);
  reader.skipNumbers(5);
}

function skipHrdParameters(reader: BitReader, highestSubLayer: number): void {
  const models = Number(reader.flag()) + Number(reader.flag());
  const hasSubPictures = models > 0 && reader.flag();
  if (models) reader.bits(hasSubPictures ? 46 : 23);
  for (let subLayer = 0; subLayer <= highestSubLayer; subLayer++) {
    const hasFixedRate = reader.flag() || reader.flag();
    if (hasFixedRate) reader.skipNumbers(1);
    const buffers = !hasFixedRate && reader.flag() ? 1 : reader.number(31) + 1;
    for (let count = models * buffers; count > 0; count--) {
      reader.skipNumbers(hasSubPictures ? 4 : 2);
      reader.flag();
    }
  }
}
