import * as avc from '../../h264/nal-units.js';
import { orderReader as avcOrderReader } from '../../h264/order-count.js';
import { describeSps } from '../../h264/sequence-set.js';
import { BitReader } from '../../h265/bit-reader.js';
import * as nal from '../../h265/nal-units.js';
import { orderReader as hevcOrderReader } from '../../h265/order-count.js';
import { readPictureSet, readSequenceSet, type SequenceSet } from '../../h265/parameter-sets.js';
import type { OrderReader } from '../../h265/picture-order.js';
import type { VideoCodec } from '../packets.js';

export type SequenceFacts = Pick<SequenceSet, 'codec' | 'size' | 'presentation'>;

/** What differs between H.264's NAL units and H.265's. Readers throw a `RangeError` at damage. */
interface UnitKinds {
  readonly headerBytes: number;
  readonly isSlice: (unit: Uint8Array) => boolean;
  readonly isKeySlice: (unit: Uint8Array) => boolean;
  readonly isSei: (unit: Uint8Array) => boolean;
  /** For a parameter set: a number that sorts it by type, and that only one which replaces it shares. */
  readonly setNumber: (unit: Uint8Array) => number | undefined;
  /** For a sequence parameter set. */
  readonly describe: (unit: Uint8Array) => SequenceFacts | undefined;
  readonly orderReader: () => OrderReader;
}

/** The Exp-Golomb number that begins at a byte. */
const numberAt = (unit: Uint8Array, at: number): number =>
  new BitReader(Uint8Array.of(0, 0, ...unit.subarray(at, at + 4))).number(255);

export const UNIT_KINDS: Record<VideoCodec, UnitKinds> = {
  avc: {
    headerBytes: 1,
    isSlice: avc.isSlice,
    isKeySlice: (unit) => avc.typeOf(unit) === avc.IDR_SLICE,
    isSei: (unit) => avc.typeOf(unit) === avc.SEI,
    setNumber(unit) {
      if (avc.typeOf(unit) === avc.SPS) return numberAt(unit, 4);
      if (avc.typeOf(unit) === avc.PPS) return 256 + numberAt(unit, 1);
    },
    describe: (unit) => (avc.typeOf(unit) === avc.SPS ? describeSps(unit) : undefined),
    orderReader: avcOrderReader,
  },
  hevc: {
    headerBytes: 2,
    isSlice: (unit) => nal.isBaseLayer(unit) && nal.isSlice(unit),
    isKeySlice: nal.isKeySlice,
    isSei: (unit) => nal.typeOf(unit) === 39 || nal.typeOf(unit) === 40,
    setNumber(unit) {
      const type = nal.isBaseLayer(unit) && nal.typeOf(unit);
      if (type === nal.VPS) return unit[2]! >> 4;
      if (type === nal.SPS) return 256 + readSequenceSet(unit).id;
      if (type === nal.PPS) return 512 + readPictureSet(unit).id;
    },
    describe: (unit) => (nal.typeOf(unit) === nal.SPS ? readSequenceSet(unit) : undefined),
    orderReader: hevcOrderReader,
  },
};
