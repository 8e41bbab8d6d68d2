// What browsers' decoders need changed in a good stream.
import type { DecoderConfig, Packet } from '../decode/decoder.js';
import * as avc from '../h264/nal-units.js';
import { RecoveryStart } from '../h264/recovery-start.js';
import { setsIn, spsIn, withMatrix, withReorderLimit, withSps } from '../h264/sequence-set.js';
import * as nal from '../h265/nal-units.js';
import { isH264, isH265, packetOf, unitsOf } from '../h265/packet-units.js';
import type { Matrix } from '../yuv.js';

/** The nearest matrices that WebCodecs has names for. */
const STAND_INS: Partial<Record<string, Matrix>> = { smpte240m: 'bt709', fcc: 'smpte170m' };
/** The types of H.264 unit that a key picture needs. */
const H264_NEEDED = [avc.SLICE, avc.IDR_SLICE, avc.SEI, avc.SPS, avc.PPS];

/** The matrix that the browser is told to convert by. */
export function matrixTold({ colorSpace }: DecoderConfig): Matrix {
  return STAND_INS[colorSpace!.matrix!] ?? (colorSpace!.matrix as Matrix);
}

export function mendConfig(config: DecoderConfig): VideoDecoderConfig {
  const record = config.description;
  return {
    ...config,
    // Chromium writes tiny H.264 as level 1b and then refuses that name. Level 1.1 holds all of it.
    codec: config.codec.replace(/^(avc\d\.\w{4})09$/, (_, start: string) => `${start}0b`),
    colorSpace: { ...config.colorSpace, matrix: matrixTold(config) } as VideoColorSpaceInit,
    description:
      record && isH264(config)
        ? orAsItIs(record, () => withSps(record, mendSps(spsIn(record), config)))
        : record,
  };
}

/** Mends the packets of one run of decoding, from its first to a flush. */
export class PacketMender {
  private recovery?: RecoveryStart;
  private firstTime?: number;

  constructor(private readonly config: DecoderConfig) {}

  /** Nothing, for a packet to leave out. */
  mend({ type, data, timestamp }: Packet): Uint8Array | undefined {
    const { config } = this;
    const mended = type === 'key' ? mendKeyPacket(data, config) : data;
    try {
      if (this.firstTime === undefined && isH264(config)) {
        this.recovery = new RecoveryStart();
        if (config.description) this.recovery.rewrite(setsIn(config.description), false);
      }
      this.firstTime ??= timestamp;
      if (!this.recovery || this.recovery.isOver) return mended;
      const units = this.recovery.rewrite(unitsOf(mended, config), timestamp < this.firstTime);
      return units.some((unit) => avc.typeOf(unit) <= avc.IDR_SLICE) ? packetOf(units, config) : undefined;
    } catch {
      this.firstTime ??= timestamp;
      this.recovery = undefined;
      return mended;
    }
  }
}

/** It may bring a parameter set of its own. And Chromium denies that it is a key if other units are out of place. */
function mendKeyPacket(data: Uint8Array, config: DecoderConfig): Uint8Array {
  return orAsItIs(data, () => {
    if (!isH264(config) && !isH265(config)) return data;
    const units = unitsOf(data, config);
    const mended = isH264(config)
      ? units
          .filter((unit) => H264_NEEDED.includes(avc.typeOf(unit)))
          .map((unit) => (avc.typeOf(unit) === avc.SPS ? mendSps(unit, config) : unit))
      : units.filter(
          (unit) => nal.typeOf(unit) <= nal.PPS || !nal.isBaseLayer(unit) || isPrefixSei(unit, units),
        );
    const isSame = mended.length === units.length && mended.every((unit, at) => unit === units[at]);
    return isSame ? data : packetOf(mended, config);
  });
}

function isPrefixSei(unit: Uint8Array, units: Uint8Array[]): boolean {
  return nal.typeOf(unit) === nal.PREFIX_SEI && units.indexOf(unit) < units.findIndex(nal.isSlice);
}

function mendSps(sps: Uint8Array, config: DecoderConfig): Uint8Array {
  const tagged = withMatrix(sps, matrixTold(config));
  return config.optimizeForLatency ? tagged : withReorderLimit(tagged);
}

/** Whether a header is damaged is for the decoder to say. */
function orAsItIs(bytes: Uint8Array, mend: () => Uint8Array): Uint8Array {
  try {
    return mend();
  } catch {
    return bytes;
  }
}
