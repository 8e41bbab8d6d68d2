import { EncodedVideoPacketSource, VideoSample, type Output, type VideoSampleResource } from 'mediabunny';
import type { Size } from '../../base/geometry.js';
import type { MovieFiles } from '../../media/adapters.js';
import type { SpareBuffers } from '../../media/spare-buffers.js';
import { yuvTags, type RawFrame } from '../../readback/raw-frames.js';
import { chooseInput, inFullRange, type EncoderInput } from './encoder-input.js';
import { asBt709, tagVp9 } from './encoder-repairs.js';
import type { Encoder } from './encoder.js';
import { DEFAULT_FRAME_RATE } from './frame-times.js';
import type { WriterSettings } from './options.js';
import { isRaw, type Picture } from './picture-taker.js';
import { chooseCodec, startEncoder, type VideoEncoding } from './video-encoder.js';

type Meta = EncodedVideoChunkMetadata;

/** What a track has to know of how its pictures are made. */
export interface PictureSupply {
  /** Planes' buffers go back here. */
  readonly buffers: SpareBuffers;
  /** Whether they can be had as a canvas's frames. */
  readonly usesCanvas?: boolean;
}

/** Stands in for the size of a live recording that has had no frame yet. */
const USUAL_SIZE: Size = [1280, 720];

/** A file's video. It holds each frame back until the next one says how long it lasts. */
export class PictureTrack {
  /** How much later than their own times the frames lie in the file. */
  delay = 0;
  private held?: { readonly picture: Picture; time: number };
  private lastDuration: number;
  private readonly encoder: Encoder<VideoSample, Meta>;

  private constructor(
    output: Output,
    private readonly encoding: VideoEncoding,
    readonly input: EncoderInput,
    private readonly buffers: SpareBuffers,
    private readonly files: MovieFiles | undefined,
  ) {
    const { codec, settings } = encoding;
    const { frameRate } = settings;
    this.lastDuration = 1 / (frameRate ?? DEFAULT_FRAME_RATE);
    const track = new EncodedVideoPacketSource(codec);
    output.addVideoTrack(track, { frameRate });
    // Some browsers' encoders report tags of their own, whatever the frames were.
    const colorSpace = yuvTags(input.coding);
    this.encoder = startEncoder(encoding, {
      add(packet, meta) {
        if (codec === 'vp9') tagVp9(packet, colorSpace);
        const decoderConfig = meta?.decoderConfig && { ...meta.decoderConfig, colorSpace };
        return track.add(packet, decoderConfig ? { ...meta, decoderConfig } : meta);
      },
      close: () => track.close(),
    });
  }

  static async addTo(
    output: Output,
    settings: WriterSettings,
    live: boolean,
    files: MovieFiles | undefined,
    { buffers, usesCanvas }: PictureSupply,
  ): Promise<PictureTrack> {
    const { bitrate, size, matrix, fullRange, namesCoding } = settings;
    const encoding = { settings, live, codec: await chooseCodec(settings) };
    // The probes need an encoder of the same kind, but one that keeps their colours.
    const lavish = { ...encoding, settings: { ...settings, quality: 0.9, bitrate: bitrate && 4e6 } };
    const input = await chooseInput(encoding.codec, (track) => startEncoder(lavish, track), {
      matrix,
      fullRange,
      isNamed: namesCoding,
      canvas: usesCanvas ? (size ?? USUAL_SIZE) : undefined,
    });
    return new PictureTrack(output, encoding, input, buffers, files);
  }

  get bytes(): number {
    return this.encoder.bytes;
  }

  /** When the last frame ends, if it lasts as long as the one before. */
  get end(): number {
    return this.held ? this.held.time + this.lastDuration : 0;
  }

  /** A picture at the same time as the one before takes its place. A `VideoFrame` stays the caller's. */
  async add(picture: Picture, time: number): Promise<void> {
    const { held } = this;
    this.held = { picture: isRaw(picture) ? this.prepared(picture) : picture.clone(), time };
    if (held && time > held.time) await this.encode(held.picture, held.time, time);
    else if (held) this.discard(held.picture);
  }

  /** Writes the held picture as lasting until `time`, and holds it again from then. */
  async repeat(time: number): Promise<void> {
    const { held } = this;
    if (!held || time <= held.time) return;
    const { picture, time: from } = held;
    held.time = time;
    await this.encode(isRaw(picture) ? this.copyOf(picture) : picture.clone(), from, time);
  }

  async flush(end: number): Promise<void> {
    const { held } = this;
    const until = held && end > held.time ? end : this.end;
    this.held = undefined;
    try {
      if (held) await this.encode(held.picture, held.time, until);
    } finally {
      await this.encoder.flush();
    }
  }

  cancel(): Promise<void> {
    if (this.held) this.discard(this.held.picture);
    this.held = undefined;
    return this.encoder.cancel();
  }

  private prepared(frame: RawFrame): RawFrame {
    if (this.input.feed === 'full-range planes') return inFullRange(frame);
    return this.encoding.codec === 'vp9' ? asBt709(frame) : frame;
  }

  private copyOf(frame: RawFrame): RawFrame {
    const data = this.buffers.take(frame.data.length);
    data.set(frame.data);
    return { ...frame, data };
  }

  private discard(picture: Picture): void {
    if (isRaw(picture)) this.buffers.give(picture.data.buffer);
    else picture.close();
  }

  /** Takes the picture over. */
  private encode(picture: Picture, time: number, end: number): Promise<void> {
    this.lastDuration = end - time;
    const times = { timestamp: time + this.delay, duration: this.lastDuration };
    return this.encoder.add(isRaw(picture) ? this.sampleOf(picture, times) : new VideoSample(picture, times));
  }

  /** With one copy, into the platform's own kind of frame. */
  private sampleOf(frame: RawFrame, times: { timestamp: number; duration: number }): VideoSample {
    const { data, ...init } = frame;
    try {
      if (this.files) return new VideoSample(this.files.nativePicture(frame) as VideoSampleResource, times);
      if (typeof VideoFrame === 'undefined') return new VideoSample(data, { ...init, ...times });
      return new VideoSample(new VideoFrame(data, { ...init, timestamp: 0 }), times);
    } finally {
      this.discard(frame);
    }
  }
}
