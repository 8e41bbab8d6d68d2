// H.265 with alpha, as Apple writes it: layer 1 is an independent stream whose luma is the alpha. Few decoders know
// layers, so each is made an ordinary stream for a decoder of its own.
import { FramepipeError } from '../../base/errors.js';
import type { DecoderConfig } from '../decode/decoder.js';
import { Inspector } from './inspector.js';
import * as nal from './nal-units.js';
import { packetOf, unitsOf } from './packet-units.js';
import { ALPHA_CHANNEL_INFO, findSei } from './sei.js';

export interface AlphaLayer {
  /** The `hvcC` records of the two streams. */
  readonly colorRecord: Uint8Array;
  readonly alphaRecord: Uint8Array;
  readonly premultiplied: boolean;
}

/** Gives nothing for a track with no alpha, and throws for alpha that would be misread. */
export function findAlphaLayer(config: DecoderConfig, firstPacket: Uint8Array): AlphaLayer | undefined {
  const record = config.description!;
  const [sets, first] = [nal.readRecord(record).units, unitsOf(firstPacket, config)];
  const info = findSei([...sets, ...first], ALPHA_CHANNEL_INFO);
  if (!info || info.flag() || !first.some((unit) => nal.layerOf(unit) === 1)) return;
  const [use, bits] = [info.bits(3), info.bits(3) + 8];
  const [clear, opaque] = [info.bits(bits + 1), info.bits(bits + 1)];
  if (clear !== 0 || opaque !== 2 ** bits - 1) throw refusal(`runs from ${clear} to ${opaque}`);

  const [color, alpha] = [0, 1].map((layer) => {
    try {
      return new Inspector().inspect(layerIn([...sets, ...first], layer))?.sequence;
    } catch {
      return undefined;
    }
  });
  if (!color) return;
  if (!alpha) throw refusal('is not an independent stream');
  if (alpha.size.join() !== color.size.join() || alpha.lumaBits !== color.lumaBits)
    throw refusal('has another size or depth than its colour');
  const recordOf = (layer: number): Uint8Array => nal.writeRecord(record, layerIn(sets, layer));
  return { colorRecord: recordOf(0), alphaRecord: recordOf(1), premultiplied: use === 1 };
}

/** A packet that is cut short stays whole, for the decoder to refuse. */
export function splitLayers(
  packet: Uint8Array,
  config: DecoderConfig,
): { data: Uint8Array; alpha?: Uint8Array } {
  try {
    const [color, alpha] = [0, 1].map((layer) => layerIn(unitsOf(packet, config), layer));
    return {
      data: packetOf(color!, config),
      alpha: alpha!.some(nal.isSlice) ? packetOf(alpha!, config) : undefined,
    };
  } catch {
    return { data: packet };
  }
}

/** One layer's units, as the base layer of a stream that has no other. */
function layerIn(units: readonly Uint8Array[], layer: number): Uint8Array[] {
  return units.flatMap((unit) => {
    const type = nal.typeOf(unit);
    if (type === nal.VPS)
      return Uint8Array.of(...unit.subarray(0, 2), unit[2]! & 0xfc, unit[3]! & 0x0f, ...unit.subarray(4));
    if (nal.layerOf(unit) !== layer || type === nal.PREFIX_SEI) return [];
    return layer ? new Uint8Array(unit).fill(unit[1]! & 7, 1, 2) : unit;
  });
}

function refusal(fault: string): FramepipeError {
  const message = `The video has an H.265 alpha layer that ${fault}. Convert it to WebM with alpha.`;
  return new FramepipeError('UNSUPPORTED', message);
}
