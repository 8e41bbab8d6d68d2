// A recording of a stream has no index, so it is put in an MP4 file, which a movie can seek in exactly.
import { FramepipeError } from '../../../base/errors.js';
import { lazy } from '../../../base/lazy.js';
import { isH264 } from '../../h265/packet-units.js';
import type { Playlist } from '../demux/hls.js';
import { loadDemuxer } from '../demux/load.js';
import { Packetizer } from '../demux/packetizer.js';
import { liveError } from '../demux/sniff.js';
import { costOf, type PicturePacket, type SoundPacket } from '../packets.js';
import { realTime } from '../real-time.js';
import { divide, MAX_RECORDED_BYTES, type Take } from './takes.js';
import { writeMovie } from './write-movie.js';

/** In seconds: how long a server may take to send its backlog, and how long its pace is then watched for. */
const [BACKLOG, WATCH] = [1, 2];

/** A file's bytes in order. `next` gives none at the end. */
export interface Chunks {
  next(): Promise<Uint8Array>;
  /** Whether it has no known length. */
  readonly mayBeLive: boolean;
}

/** Gathers a whole recording's packets. */
class Collector {
  readonly packetizer: Packetizer;
  /** The newest picture's. */
  time?: number;
  private readonly take: Take = { pictures: [], sounds: [] };
  private bytes = 0;

  constructor(
    private readonly name: string,
    private readonly keeps = true,
  ) {
    this.packetizer = new Packetizer({
      picture: (packet) => {
        this.time = packet.decodeTime;
        this.keep(this.take.pictures, packet);
      },
      sound: (packet) => this.keep(this.take.sounds, packet),
      // Sound in a codec that is not known here is left out.
      warn() {},
    });
  }

  async finish(): Promise<Blob> {
    const [take, other] = divide(this.take, (a, b) => isH264(a.config) === isH264(b.config));
    if (!take)
      throw new FramepipeError('DECODE_FAILED', `${this.name} has no whole picture. Record it again.`);
    if (other) {
      const at = (other.pictures[0]!.time - take.pictures[0]!.time).toFixed(2);
      throw new FramepipeError('UNSUPPORTED', `${this.name} changes codec at ${at} s. Cut it in two there.`);
    }
    const { buffer, type } = await writeMovie(take);
    return new Blob([buffer], { type });
  }

  private keep<Packet extends PicturePacket | SoundPacket>(list: Packet[], packet: Packet): void {
    if (!this.keeps) return;
    if ((this.bytes += costOf(packet)) > MAX_RECORDED_BYTES) throw tooLong(this.name);
    list.push(packet);
  }
}

export function tooLong(name: string): FramepipeError {
  const remedy = 'Make an MP4 of it, as ffmpeg -c copy does.';
  return new FramepipeError('TOO_LARGE', `${name} is over 1 GiB, and would be read whole. ${remedy}`);
}

export async function remuxFile(name: string, format: 'flv' | 'mpegts', chunks: Chunks): Promise<Blob> {
  const collector = new Collector(name);
  if (await readUnlessLive(format, chunks, collector)) throw liveError();
  return collector.finish();
}

export async function remuxPlaylist(name: string, playlist: Playlist, signal?: AbortSignal): Promise<Blob> {
  const { readHls } = await lazy('HLS', import('../demux/hls.js'));
  const collector = new Collector(name);
  const check = (isLive: boolean): void => {
    if (isLive) throw liveError();
  };
  await readHls(playlist, collector.packetizer, { signal, check });
  return collector.finish();
}

/** A movie reads fragmented MP4 as it is, but would wait for ever for the end of a live one. */
export async function refuseLiveMp4(chunks: Chunks): Promise<void> {
  const isLive = await readUnlessLive('fmp4', chunks, new Collector('', false)).catch(
    (error: FramepipeError) => {
      // Whatever is wrong with the bytes themselves is for the movie's own demuxer to say.
      if (!['UNSUPPORTED', 'TOO_LARGE'].includes(error.code)) throw error;
    },
  );
  if (isLive) throw liveError();
}

/** A server that gives no length is live if its pictures come at the pace of real time. */
async function readUnlessLive(
  format: 'flv' | 'mpegts' | 'fmp4',
  chunks: Chunks,
  collector: Collector,
): Promise<boolean> {
  const demuxer = await loadDemuxer(format, collector.packetizer);
  const start = realTime();
  let mark: { time: number; at: number } | undefined;
  for (let chunk; (chunk = await chunks.next()).length;) {
    const before = collector.time;
    demuxer.write(chunk);
    const [{ time }, at] = [collector, realTime()];
    if (!chunks.mayBeLive || time === before || at < (mark ? mark.at + WATCH : start + BACKLOG)) continue;
    if (mark && Math.abs((time! - mark.time) / (at - mark.at) - 1) < 0.3) return true;
    mark = { time: time!, at };
  }
  demuxer.end?.();
  return false;
}
