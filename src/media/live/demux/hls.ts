import {
  BufferSource,
  CustomPathedSource,
  EncodedPacketSink,
  HLS_FORMATS,
  Input,
  type EncodedPacket,
  type InputAudioTrack,
  type InputTrack,
  type InputVideoTrack,
} from 'mediabunny';
import { FramepipeError } from '../../../base/errors.js';
import { toBytes } from '../../frames/planes.js';
import { splitPacket } from '../../h265/nal-units.js';
import { splitAnnexB } from '../../h265/packet-units.js';
import type { DemuxerOutput, SoundFormat } from '../packets.js';
import { readCodecRecord } from './records.js';
import { unknownFormatError } from './sniff.js';
import { aacFormat, opusFormat, readAdtsHeader, readMp3Header, SoundPacker } from './sound-formats.js';

export interface Playlist {
  readonly url: string;
  /** What it held when it was first fetched. */
  readonly bytes: Uint8Array;
  readonly fetch: (url: string) => Promise<Uint8Array>;
}

interface HlsOptions {
  readonly signal?: AbortSignal;
  /** Told whether the playlist is still growing, before anything is read. It may throw. */
  readonly check: (isLive: boolean) => void;
  /** How many seconds before its newest picture a live playlist is joined. By default, two segments. */
  readonly latency?: number;
}

/** One track's packets, in order. */
interface Reader {
  readonly sink: EncodedPacketSink;
  readonly send: (packet: EncodedPacket) => void;
  next: EncodedPacket | null;
}

/** Reads the best variant of a playlist, until it ends. */
export async function readHls(playlist: Playlist, output: DemuxerOutput, options: HlsOptions): Promise<void> {
  let first: Uint8Array | undefined = playlist.bytes;
  const source = new CustomPathedSource(playlist.url, async ({ path }) => {
    const bytes = first ?? (await playlist.fetch(path));
    first = undefined;
    return new BufferSource(bytes);
  });
  const input = new Input({ source, formats: HLS_FORMATS });
  const dispose = (): void => input.dispose();
  options.signal?.addEventListener('abort', dispose);
  try {
    await readTracks(input, output, options);
  } catch (cause) {
    if (cause instanceof FramepipeError) throw cause;
    // The demuxer's own words may hold an address.
    throw new FramepipeError('DECODE_FAILED', 'The HLS playlist or a segment is damaged. Check the server.');
  } finally {
    options.signal?.removeEventListener('abort', dispose);
    dispose();
  }
}

async function readTracks(
  input: Input,
  output: DemuxerOutput,
  { check, latency }: HlsOptions,
): Promise<void> {
  const video = await input.getPrimaryVideoTrack();
  if (!video) throw unknownFormatError('has no H.264 or H.265 video');
  const segment = await video.getLiveRefreshInterval();
  check(segment !== null);
  const audio = await video.getPrimaryPairableAudioTrack();
  // A segment may have been waiting for a whole refresh of the playlist.
  const margin = 2 * (segment ?? 0);
  const now = { skipLiveWait: true };
  const from =
    segment === null ? -Infinity : (await video.computeDuration(now)) - Math.max(margin, latency ?? 0);
  const open = async (
    track: InputTrack,
    send: Reader['send'] | undefined,
    time: number,
  ): Promise<Reader[]> => {
    const sink = new EncodedPacketSink(track);
    return send
      ? [{ sink, send, next: (await sink.getKeyPacket(time, now)) ?? (await sink.getFirstPacket()) }]
      : [];
  };
  const readers = await open(video, await pictureSender(video, output), from);
  const start = segment === null ? from : (readers[0]?.next?.timestamp ?? from);
  if (audio) readers.push(...(await open(audio, await soundSender(audio, output), start)));
  for (;;) {
    const [reader] = readers.filter(({ next }) => next).sort((a, b) => a.next!.timestamp - b.next!.timestamp);
    if (!reader) return;
    output.bundle('picture', margin);
    reader.send(reader.next!);
    reader.next = await reader.sink.getNextPacket(reader.next!);
  }
}

async function pictureSender(
  track: InputVideoTrack,
  output: DemuxerOutput,
): Promise<Reader['send'] | undefined> {
  const codec = await track.getCodec();
  if (codec !== 'avc' && codec !== 'hevc') return void output.unknownCodec('picture', codec ?? 'unknown');
  const description = (await track.getDecoderConfig())?.description;
  const record = description && readCodecRecord(codec, toBytes(description, "The track's record"));
  if (record) output.picture({ ...record, decodeTime: 0, delay: 0 });
  let decodeTime = -Infinity;
  return ({ data, timestamp, duration }) => {
    // The demuxer gives no decode times. These keep step with the pictures, and are early enough for B-frames.
    const isAdrift = Math.abs(timestamp - decodeTime) > 0.5 + 8 * duration;
    decodeTime = isAdrift ? timestamp - 2 * duration : decodeTime + Math.max(duration, 1e-3);
    const units = record ? splitPacket(data, record.lengthBytes) : splitAnnexB(data);
    output.picture({ codec, units, decodeTime, delay: timestamp - decodeTime });
  };
}

async function soundSender(
  track: InputAudioTrack,
  output: DemuxerOutput,
): Promise<Reader['send'] | undefined> {
  const codec = await track.getCodec();
  if (codec !== 'aac' && codec !== 'mp3' && codec !== 'opus')
    return void output.unknownCodec('sound', codec ?? 'unknown');
  const description = (await track.getDecoderConfig())?.description;
  let format: SoundFormat | undefined;
  if (codec === 'opus') format = opusFormat(Math.min(2, await track.getNumberOfChannels()));
  if (codec === 'aac' && description) format = aacFormat(toBytes(description, "The track's record"));
  const packer = new SoundPacker(output);
  return ({ data, timestamp }) => {
    const header = format
      ? { format, start: 0 }
      : codec === 'aac'
        ? readAdtsHeader(data)
        : readMp3Header(data);
    packer.send(header.format, data.slice(header.start), timestamp);
  };
}
