import {
  EncodedVideoPacketSource,
  getFirstEncodableVideoCodec,
  Quality,
  VideoSample,
  VideoSampleSource,
  type Output,
  type VideoCodec,
  type VideoSampleResource,
} from 'mediabunny';
import { FramepipeError } from '../../base/errors.js';
import type { MovieFiles } from '../../media/adapters.js';
import type { SpareBuffers } from '../../media/spare-buffers.js';
import type { RawFrame } from '../../readback/raw-frames.js';
import { asBt709, forbidBFrames, raiseTinyBitrate, tagVp9 } from './encoder-repairs.js';
import { Encoder } from './encoder.js';
import { DEFAULT_FRAME_RATE } from './frame-times.js';
import { LentFrame } from './lent-frame.js';
import { CODECS, type VideoCodecName, type WriterSettings } from './options.js';

const CODEC_IDS: Record<VideoCodecName, VideoCodec> = {
  h264: 'avc',
  h265: 'hevc',
  vp8: 'vp8',
  vp9: 'vp9',
  av1: 'av1',
};

interface HeldFrame {
  readonly frame: RawFrame;
  readonly time: number;
  readonly lender: SpareBuffers;
}

/** A file's video. It holds each frame back until the next one says how long it lasts. */
export class PictureTrack {
  /** How much later than their own times the frames lie in the file. */
  delay = 0;
  private held?: HeldFrame;
  private lastDuration: number;
  private colorSpace?: VideoColorSpaceInit;
  private readonly encoder: Encoder<VideoSample, EncodedVideoChunkMetadata>;

  private constructor(
    output: Output,
    settings: WriterSettings,
    private readonly codec: VideoCodec,
    quality: Quality,
    live: boolean,
    private readonly files: MovieFiles | undefined,
  ) {
    const { frameRate, keyFrameInterval, bFrames } = settings;
    this.lastDuration = 1 / (frameRate ?? DEFAULT_FRAME_RATE);
    // Most browsers' encoders make no B-frames, and may drop frames in real time. Node's do the opposite.
    const inOrder = !bFrames && typeof VideoEncoder === 'undefined' && (codec === 'avc' || codec === 'hevc');
    const track = new EncodedVideoPacketSource(codec);
    output.addVideoTrack(track, { frameRate });
    this.encoder = new Encoder(track, (scratch, store) => {
      const source = new VideoSampleSource({
        codec,
        quality,
        keyFrameInterval,
        latencyMode: live || inOrder ? 'realtime' : 'quality',
        onEncoderConfig(config) {
          if (live || !bFrames) forbidBFrames(config);
          if (codec === 'avc' && !settings.bitrate) raiseTinyBitrate(config, settings.quality);
        },
        onEncodedPacket: (packet, meta) => {
          if (codec === 'vp9') tagVp9(packet, this.colorSpace!);
          store(packet, this.tagged(meta));
        },
      });
      scratch.addVideoTrack(source, { frameRate });
      return source;
    });
  }

  static async addTo(
    output: Output,
    settings: WriterSettings,
    live: boolean,
    files: MovieFiles | undefined,
  ): Promise<PictureTrack> {
    const { bitrate, container, size } = settings;
    const quality = new Quality(bitrate ? { bitrate } : { quality: settings.quality });
    const names = settings.codec ? [settings.codec] : CODECS[container];
    const [width, height] = size ?? [];
    const wanted = names.map((name) => CODEC_IDS[name]);
    // WebKitGTK crashes if it is asked about encoders before anything else has started its media stack.
    if (typeof VideoDecoder !== 'undefined') await VideoDecoder.isConfigSupported({ codec: 'vp8' });
    const codec = await getFirstEncodableVideoCodec(wanted, { width, height, quality });
    if (codec) return new PictureTrack(output, settings, codec, quality, live, files);
    throw new FramepipeError(
      'UNSUPPORTED',
      `Nothing here encodes ${size?.join('×') ?? 'video'} as ${names.join(' or ')}. Use another codec or size, on a secure page.`,
    );
  }

  get bytes(): number {
    return this.encoder.bytes;
  }

  /** When the last frame ends, if it lasts as long as the one before. */
  get end(): number {
    return this.held ? this.held.time + this.lastDuration : 0;
  }

  /** A frame at the same time as the one before takes its place. Its buffer goes back to `lender`. */
  async add(frame: RawFrame, time: number, lender: SpareBuffers): Promise<void> {
    this.colorSpace = frame.colorSpace;
    const { held } = this;
    this.held = { frame: this.codec === 'vp9' ? asBt709(frame) : frame, time, lender };
    if (held && time > held.time) await this.encode(held, time);
  }

  /** Shows the last frame again from `time`. */
  async repeat(time: number): Promise<void> {
    const { held } = this;
    if (!held || time <= held.time) return;
    // The encoder gives the bytes back when it has done with them.
    const data = held.lender.take(held.frame.data.length);
    data.set(held.frame.data);
    this.held = { ...held, frame: { ...held.frame, data }, time };
    await this.encode(held, time);
  }

  async flush(end: number): Promise<void> {
    const { held } = this;
    try {
      if (held) await this.encode(held, end > held.time ? end : this.end);
    } finally {
      await this.encoder.flush();
    }
  }

  cancel(): Promise<void> {
    this.held = undefined;
    return this.encoder.cancel();
  }

  /** Some browsers' encoders report tags of their own, whatever the frames were. */
  private tagged(meta: EncodedVideoChunkMetadata | undefined): EncodedVideoChunkMetadata | undefined {
    const { colorSpace } = this;
    return meta?.decoderConfig ? { ...meta, decoderConfig: { ...meta.decoderConfig, colorSpace } } : meta;
  }

  private encode(held: HeldFrame, end: number): Promise<void> {
    this.lastDuration = end - held.time;
    const times = { timestamp: held.time + this.delay, duration: this.lastDuration };
    return this.encoder.add(new VideoSample(this.resourceOf(held), times));
  }

  private resourceOf({ frame, lender }: HeldFrame): VideoSampleResource {
    if (!this.files) return new LentFrame(frame, lender);
    const copy = this.files.nativePicture(frame) as VideoSampleResource;
    lender.give(frame.data.buffer);
    return copy;
  }
}
