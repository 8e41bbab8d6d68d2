import {
  EncodedAudioPacketSource,
  EncodedPacketSink,
  type AudioCodec,
  type EncodedPacket,
  type Output,
} from 'mediabunny';
import { PRE_ROLL_SECONDS, type FileSound } from '../../media/sound/file-sound.js';
import type { WriterSettings } from './options.js';
import type { SoundEdges, SoundTrack } from './sound-track.js';

/** What players expect in each container. Other codecs are copied only if they cannot be decoded. */
const USUAL_CODECS: Record<WriterSettings['container'], readonly AudioCodec[]> = {
  mp4: ['aac', 'mp3', 'ac3', 'eac3'],
  webm: ['opus', 'vorbis'],
};

/** A file's own packets, moved in time and otherwise as they are. */
export class CopiedSound implements SoundTrack {
  bytes = 0;
  readonly lead: number;
  private readonly packets: AsyncGenerator<EncodedPacket, void>;
  private readonly release: () => void;
  private next?: EncodedPacket;
  private isOver = false;

  private constructor(
    private readonly track: EncodedAudioPacketSource,
    private readonly file: FileSound,
    private readonly decoderConfig: AudioDecoderConfig,
    private readonly from: number,
    private readonly edges: SoundEdges,
  ) {
    this.lead = edges.lead;
    this.release = file.retain();
    this.packets = this.read();
  }

  /** Adds no track if the sound has to be encoded again. `from` is the time in `file` of the first frame. */
  static async addTo(
    output: Output,
    file: FileSound,
    from: number,
    edges: SoundEdges,
    { container, audioBitrate, to }: WriterSettings,
  ): Promise<CopiedSound | undefined> {
    const [codec, config] = [await file.track.getCodec(), await file.track.getDecoderConfig()];
    if (!codec || !config || audioBitrate || file.span.edits.length > 1) return;
    // A cut falls within a packet. Only an indexed MP4 can tell every player to hide the rest of it.
    const cutsExactly = !from || (container === 'mp4' && (typeof to !== 'object' || 'seek' in to));
    const isBest = USUAL_CODECS[container].includes(codec) && cutsExactly;
    const isOnlyWay = !file.decodes && !['aac', 'opus', 'mp3', 'vorbis', 'flac'].includes(codec);
    if (!isBest && !(isOnlyWay && output.format.getSupportedAudioCodecs().includes(codec))) return;
    const track = new EncodedAudioPacketSource(codec);
    output.addAudioTrack(track);
    return new CopiedSound(track, file, config, from, edges);
  }

  async keepUp(time: number): Promise<void> {
    while (!this.isOver) {
      this.next ??= (await this.packets.next()).value || undefined;
      // Until the track is closed, a muxer that interleaves would hold back all the rest of the picture.
      if (!this.next) return this.close();
      if (this.next.timestamp + this.next.duration > time) return;
      await this.write(this.next);
    }
  }

  async flush(end: number): Promise<void> {
    try {
      await this.keepUp(this.edges.runsOn(this.from + end) ? Infinity : end);
      const last = this.next && cutAt(this.next, end);
      if (last) await this.write(last);
    } finally {
      this.close();
    }
  }

  async cancel(): Promise<void> {
    this.isOver = true;
    this.release();
    await this.packets.return();
  }

  private async write(packet: EncodedPacket): Promise<void> {
    const { decoderConfig } = this;
    this.next = undefined;
    this.bytes += packet.byteLength;
    await this.track.add(packet.clone({ timestamp: packet.timestamp + this.lead }), { decoderConfig });
  }

  private close(): void {
    if (!this.isOver) this.track.close();
    this.isOver = true;
  }

  private async *read(): AsyncGenerator<EncodedPacket, void> {
    const { file } = this;
    const [{ at, from, to }] = file.span.edits as [FileSound['span']['edits'][number]];
    /** The track's own time at the first frame. */
    const zero = from - at + this.from;
    const sink = new EncodedPacketSink(file.track);
    let reached = this.from;
    try {
      const first = await sink.getPacket(zero - this.lead - PRE_ROLL_SECONDS);
      for await (const whole of sink.packets(first ?? undefined)) {
        const packet = cutAt(whole, to);
        if (!packet) return;
        reached = this.from + packet.timestamp + packet.duration - zero;
        yield packet.clone({ timestamp: packet.timestamp - zero });
      }
    } catch (cause) {
      throw file.damage(cause, reached);
    }
    file.checkWhole(reached, Infinity);
  }
}

/** A container keeps a packet's length apart from its data, so the last one can be shortened. */
function cutAt(packet: EncodedPacket, end: number): EncodedPacket | undefined {
  const left = end - packet.timestamp;
  return left >= packet.duration ? packet : left > 1e-4 ? packet.clone({ duration: left }) : undefined;
}
