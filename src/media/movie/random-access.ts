// What a packet's own bytes say about starting to decode at it. A container's flags say too little.
import type { DecoderConfig } from '../decode/decoder.js';
import * as avc from '../h264/nal-units.js';
import * as nal from '../h265/nal-units.js';
import { isH264, isH265, unitsOf } from '../h265/packet-units.js';

/** A type of SEI message. */
const RECOVERY_POINT = 6;

/** Whether a packet is damaged is for the decoder to say. */
export function unitsIn(data: Uint8Array, config: DecoderConfig): Uint8Array[] {
  try {
    return unitsOf(data, config);
  } catch {
    return [];
  }
}

function h265Slice(data: Uint8Array, config: DecoderConfig): Uint8Array | undefined {
  return isH265(config) ? unitsIn(data, config).find(nal.isSlice) : undefined;
}

/** Whether it is a key packet after which pictures may come that predict from what came before it. */
export function isOpenKey(data: Uint8Array, config: DecoderConfig): boolean {
  if (!isH264(config)) {
    const slice = h265Slice(data, config);
    return !!slice && nal.isKeySlice(slice) && ![nal.IDR_W_RADL, nal.IDR_N_LP].includes(nal.typeOf(slice));
  }
  const units = unitsIn(data, config);
  const ofType = (type: number): Uint8Array[] => units.filter((unit) => avc.typeOf(unit) === type);
  return !ofType(avc.IDR_SLICE).length && ofType(avc.SEI).some(hasRecoveryPoint);
}

function hasRecoveryPoint(sei: Uint8Array): boolean {
  for (let at = 1; at + 2 < sei.length; at += 2 + sei[at + 1]!) if (sei[at] === RECOVERY_POINT) return true;
  return false;
}

/** Whether it is H.265 that cannot be decoded from the key packet before it (RASL). Safari fails on those. */
export function isSkippedLeading(data: Uint8Array, config: DecoderConfig): boolean {
  const slice = h265Slice(data, config);
  return !!slice && [nal.RASL_N, nal.RASL_R].includes(nal.typeOf(slice));
}

/** Whether it is H.265 that no other picture depends on. */
export function isDisposable(data: Uint8Array, config: DecoderConfig): boolean {
  const slice = h265Slice(data, config);
  const subLayers = ((config.description?.[21] ?? 0) >> 3) & 7;
  if (!slice || nal.isKeySlice(slice) || nal.typeOf(slice) % 2) return false;
  return (slice[1]! & 7) === subLayers && unitsIn(data, config).every(nal.isSlice);
}
