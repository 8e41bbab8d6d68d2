import { childrenOf, descendant, type Box } from '../../mp4/boxes.js';
import type { SoundFormat } from '../packets.js';
import { ascii, uint } from './byte-queue.js';
import { readCodecRecord, type CodecRecord } from './records.js';
import { aacFormat, g711Format, opusFormat } from './sound-formats.js';

/** How many bytes of fields come before a sample entry's boxes. */
const [VISUAL_FIELDS, AUDIO_FIELDS] = [78, 28];
const [ES_DESCRIPTOR, DECODER_CONFIG, DECODER_SPECIFIC] = [3, 4, 5];
const MP3_OBJECT_TYPES = [0x69, 0x6b];

/** What the header of a fragmented MP4 says of a track. With neither `record` nor `sound`, its codec is unknown. */
export interface Mp4Track {
  readonly id: number;
  readonly handler: string;
  /** The type of its sample entry. */
  readonly name: string;
  readonly timescale: number;
  /** In seconds: what its edit list adds to its times. */
  readonly shift: number;
  /** For samples that give none. */
  readonly duration: number;
  readonly size: number;
  readonly record?: CodecRecord;
  /** MP3 has its format in each frame. */
  readonly sound?: SoundFormat | 'mp3';
}

/** It throws a `RangeError` at damage. */
export function readTracks(moov: Box): Mp4Track[] {
  const defaults = childrenOf(descendant(moov, 'mvex')).filter(({ type }) => type === 'trex');
  const movieScale = afterDates(descendant(moov, 'mvhd')?.body ?? new Uint8Array(0)) || 1;
  return childrenOf(moov)
    .filter(({ type }) => type === 'trak')
    .slice(0, 64)
    .map((trak) => {
      const bodyOf = (path: string): Uint8Array => descendant(trak, path)?.body ?? new Uint8Array(0);
      const id = afterDates(bodyOf('tkhd'));
      const trex = defaults.find(({ body }) => uint(body, 4, 4) === id)?.body ?? new Uint8Array(0);
      const [entry] = childrenOf(descendant(trak, 'mdia/minf/stbl/stsd'), 8);
      const timescale = afterDates(bodyOf('mdia/mdhd')) || 1;
      return {
        id,
        handler: ascii(bodyOf('mdia/hdlr'), 8, 4),
        name: entry?.type ?? 'no',
        timescale,
        shift: shiftOf(bodyOf('edts/elst'), movieScale, timescale),
        duration: uint(trex, 12, 4),
        size: uint(trex, 16, 4),
        record: entry && recordOf(entry),
        sound: entry && soundOf(entry),
      };
    });
}

/** Version 1 has longer dates. */
function afterDates(body: Uint8Array): number {
  return uint(body, body[0] ? 20 : 12, 4);
}

/** A live track's list may have an empty edit, and then one that says where to begin. */
function shiftOf(list: Uint8Array, movieScale: number, timescale: number): number {
  const width = list[0] ? 8 : 4;
  const isEmpty = list[8 + width] === 255;
  const wait = isEmpty ? uint(list, 8, width) / movieScale : 0;
  return wait - uint(list, 8 + width + (isEmpty ? 2 * width + 4 : 0), width) / timescale;
}

function recordOf(entry: Box): CodecRecord | undefined {
  if (!/^(avc[13]|h(ev|vc)1)$/.test(entry.type)) return;
  const box = childrenOf(entry, VISUAL_FIELDS).find(({ type }) => type === 'avcC' || type === 'hvcC');
  return box && readCodecRecord(box.type === 'avcC' ? 'avc' : 'hevc', box.body);
}

function soundOf(entry: Box): Mp4Track['sound'] {
  const { type, body } = entry;
  const channels = uint(body, 16, 2) === 1 ? 1 : 2;
  if (type === '.mp3') return 'mp3';
  if (type === 'Opus') return uint(body, 16, 2) > 2 ? undefined : opusFormat(channels);
  if (type === 'alaw' || type === 'ulaw') return g711Format(type, channels, uint(body, 24, 2) || 8000);
  const esds = type === 'mp4a' && childrenOf(entry, AUDIO_FIELDS).find((box) => box.type === 'esds');
  if (!esds) return;
  const stream = contentOf(esds.body.subarray(4), ES_DESCRIPTOR);
  const config = contentOf(stream.subarray(3), DECODER_CONFIG);
  if (MP3_OBJECT_TYPES.includes(config[0]!)) return 'mp3';
  return aacFormat(contentOf(config.subarray(13), DECODER_SPECIFIC));
}

/** A descriptor's length has seven bits in each byte. */
function contentOf(descriptor: Uint8Array, tag: number): Uint8Array {
  if (descriptor[0] !== tag) throw new RangeError('A descriptor is missing.');
  let [at, length] = [1, 0];
  do length = length * 128 + (descriptor[at]! & 127);
  while (descriptor[at++]! & 128);
  return descriptor.subarray(at, at + length);
}
