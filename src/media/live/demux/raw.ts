import { AnnexBSplitter, H265_RULES, type UnitRules } from '../../h265/annex-b-splitter.js';
import { typeOf } from '../../h265/nal-units.js';
import type { Demuxer, DemuxerOutput, VideoCodec } from '../packets.js';
import { UNIT_KINDS } from './unit-kinds.js';

const { avc, hevc } = UNIT_KINDS;
const PREFIX_SEI = 39;

const RULES: Record<VideoCodec, UnitRules> = {
  avc: {
    isSlice: avc.isSlice,
    keeps: (unit) => unit.length > 1,
    // SEI, parameter sets and delimiters, or a slice that starts at the first macroblock.
    begins: (unit) => (avc.isSlice(unit) ? unit[1]! >= 0x80 : [6, 7, 8, 9].includes(unit[0]! & 31)),
  },
  hevc: {
    isSlice: hevc.isSlice,
    keeps: (unit) => H265_RULES.keeps(unit) || hevc.isSei(unit),
    begins: (unit) => H265_RULES.begins(unit) || typeOf(unit) === PREFIX_SEI,
  },
};

/** H.264 or H.265 with no container. A picture's time is that of its arrival. */
export function rawDemuxer(codec: VideoCodec, output: DemuxerOutput): Demuxer {
  const splitter = new AnnexBSplitter(
    ({ units, timestamp }) => output.picture({ codec, units, decodeTime: timestamp, delay: 0 }),
    RULES[codec],
  );
  return { write: (bytes) => splitter.write(bytes, performance.now() / 1e3), end: () => splitter.end() };
}
