// H.264 and H.265 frame their NAL units alike: after lengths if the stream has a record, and else after start codes.
import type { DecoderConfig } from '../decode/decoder.js';
import { splitPacket, toAnnexB } from './nal-units.js';

export function isH264({ codec }: DecoderConfig): boolean {
  return codec.startsWith('avc');
}

export function isH265({ codec }: DecoderConfig): boolean {
  return /^h(ev|vc)1/.test(codec);
}

function lengthBytesOf(config: DecoderConfig): number | undefined {
  return config.description && (config.description[isH264(config) ? 4 : 21]! & 3) + 1;
}

/** It throws if a unit is cut short. */
export function unitsOf(data: Uint8Array, config: DecoderConfig): Uint8Array[] {
  const lengthBytes = lengthBytesOf(config);
  return lengthBytes ? splitPacket(data, lengthBytes) : splitAnnexB(data);
}

export function splitAnnexB(data: Uint8Array): Uint8Array[] {
  const starts = [];
  for (let at = 1; (at = data.indexOf(1, at + 1)) > 0;)
    if (!data[at - 1] && !data[at - 2]) starts.push(at + 1);
  return starts.map((start, index, all) => {
    let end = (all[index + 1] ?? data.length + 1) - 1;
    while (end > start && !data[end - 1]) end--;
    return data.subarray(start, end);
  });
}

export function packetOf(units: readonly Uint8Array[], config: DecoderConfig): Uint8Array {
  const lengthBytes = lengthBytesOf(config);
  if (!lengthBytes) return toAnnexB(units);
  const data = new Uint8Array(units.reduce((sum, unit) => sum + lengthBytes + unit.length, 0));
  let at = 0;
  for (const unit of units) {
    for (let byte = lengthBytes; byte--;) data[at++] = unit.length >>> (8 * byte);
    data.set(unit, at);
    at += unit.length;
  }
  return data;
}
