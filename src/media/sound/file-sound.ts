import { AudioSampleSink, type InputAudioTrack } from 'mediabunny';
import { coded, FramepipeError } from '../../base/errors.js';
import { isReclaimed } from '../decode/decoder-errors.js';
import { MediaUrl, type FileData } from '../media-url.js';
import { readsAudioData } from './audio-data.js';
import { BufferSound } from './buffer-sound.js';
import { decodeWhole } from './decode-whole.js';
import { endOf, partOf, type PcmBlock, type PcmFormat, type PcmSource } from './pcm.js';
import { takeBlock } from './samples.js';

/** Sound that begins less than this before the picture is only the encoders' delay. */
const DELAY_SECONDS = 0.1;
/** A packet leans on those before it: AAC's on one, Opus's on 80 ms, and MP3's on a few. */
export const PRE_ROLL_SECONDS = 0.1;
/** Sound that ends this much earlier than its file says was cut. */
const CUT_SECONDS = 0.25;

/** Which part of a track is used. */
export interface SoundSpan {
  /** In order. Each puts the track's own time `from` at time `at`, and lasts until the track's `to`. */
  readonly edits: readonly { readonly at: number; readonly from: number; readonly to: number }[];
  /** Of the movie's picture, or else of the sound. */
  readonly duration: number;
  /** Whether sound that stops short of `duration` is damaged. A movie's need not last as long as its picture. */
  readonly fillsDuration?: boolean;
}

/** The sound of a movie or an audio file. */
export class FileSound implements PcmSource {
  readonly name: string;
  readonly duration: number;
  readonly url: MediaUrl;
  private whole?: Promise<BufferSound>;
  private readonly readers = new Set<object>();
  private close?: () => void;

  private constructor(
    private readonly file: { readonly name: string; readonly input: FileData },
    readonly track: InputAudioTrack,
    readonly span: SoundSpan,
    readonly format: PcmFormat,
    /** Whether it can be decoded piece by piece. */
    readonly decodes: boolean,
  ) {
    this.name = file.name;
    this.duration = span.duration;
    this.url = new MediaUrl(file.input);
  }

  static async open(
    file: FileSound['file'] & { readonly whole?: Promise<FileData> },
    track: InputAudioTrack,
    span: SoundSpan,
  ): Promise<FileSound> {
    const format = {
      sampleRate: await track.getSampleRate(),
      numberOfChannels: await track.getNumberOfChannels(),
    };
    const decodes = readsAudioData() && (await track.canDecode());
    // Otherwise an element plays it, which needs all of a file that is still arriving.
    const input = decodes ? file.input : ((await file.whole) ?? file.input);
    return new FileSound({ name: file.name, input }, track, span, format, decodes);
  }

  /** The track's own time that the first edit makes time 0. */
  get start(): number {
    const { at, from } = this.span.edits[0]!;
    return from - at;
  }

  /** How many seconds of it come before time 0. */
  async lead(): Promise<number> {
    const lead = this.start - Math.max(0, await this.track.getFirstTimestamp());
    return lead < DELAY_SECONDS || this.span.edits.length > 1 ? 0 : lead;
  }

  async *blocks(from: number, to: number): AsyncGenerator<PcmBlock, void> {
    let reached = from;
    try {
      for (const edit of this.span.edits) {
        const shift = edit.from - edit.at;
        const [start, end] = [edit.at > 0 ? Math.max(from, edit.at) : from, Math.min(to, edit.to - shift)];
        for await (const decoded of this.decode(start + shift, end + shift)) {
          const block = partOf({ ...decoded, time: decoded.time - shift }, start, end);
          if (!block) continue;
          reached = endOf(block);
          yield block;
        }
      }
    } catch (cause) {
      if (isReclaimed(cause) && reached > from) return yield* this.blocks(reached, to);
      throw this.decodes ? this.damage(cause, reached) : this.refusal(cause);
    }
    this.checkWhole(reached, to);
  }

  /** Call when reading up to `wanted` has ended at `reached`. It throws if the file promised more. */
  checkWhole(reached: number, wanted: number): void {
    if (!this.span.fillsDuration || Math.min(wanted, this.duration) - reached < CUT_SECONDS) return;
    const message = `${this.name} is cut short at ${reached.toFixed(2)} s. Copy or download it again.`;
    throw new FramepipeError('DECODE_FAILED', message);
  }

  damage(cause: unknown, time: number): FramepipeError {
    const problem = `could not be read from ${Math.max(0, time).toFixed(2)} s. Check that the file is whole.`;
    return coded(cause, 'DECODE_FAILED', `The sound of ${this.name} ${problem}`);
  }

  refusal(cause: unknown): FramepipeError {
    return coded(cause, 'UNSUPPORTED', `The sound of ${this.name} cannot be decoded here. Use AAC or Opus.`);
  }

  retain(): () => void {
    const reader = {};
    this.readers.add(reader);
    return () => {
      if (this.readers.delete(reader) && !this.readers.size) this.close?.();
    };
  }

  /** Calls `closeFile` once no writer is reading: at once, as a rule. */
  dispose(closeFile: () => void): void {
    this.url.revoke();
    this.close = () => {
      this.whole = this.close = undefined;
      closeFile();
    };
    if (!this.readers.size) this.close();
  }

  private async *decode(from: number, to: number): AsyncGenerator<PcmBlock, void> {
    if (from >= to) return;
    if (!this.decodes) return yield* (await this.decodeWhole()).blocks(from, to);
    for await (const sample of new AudioSampleSink(this.track).samples(from - PRE_ROLL_SECONDS, to))
      yield takeBlock(sample);
  }

  private decodeWhole(): Promise<BufferSound> {
    const { track } = this;
    const decode = async (): Promise<BufferSound> => {
      const bytes = (await track.input.source.getSizeOrNull()) ?? 0;
      const [start, end] = [await track.getFirstTimestamp(), await track.computeDuration()];
      const buffer = await decodeWhole(this.file.input, bytes, end);
      // WebKitGTK leaves an MP3 encoder's delay in, which shows as that much more sound.
      const hasDelay = (await track.getCodec()) === 'mp3' && buffer.duration - end > -start / 2;
      return new BufferSound(buffer, hasDelay ? start : Math.max(0, start));
    };
    return (this.whole ??= decode().catch((error: unknown) => {
      this.whole = undefined;
      throw error;
    }));
  }
}
