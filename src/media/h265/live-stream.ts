import { coded, FramepipeError } from '../../base/errors.js';
import { Refusal } from '../decode/decoder-errors.js';
import type { Decoding } from '../decode/driver.js';
import { LiveDecoder } from '../decode/live-decoder.js';
import { describeStream, type StreamFormat } from '../decode/stream.js';
import { UNTAGGED, withTags } from '../frames/color-tags.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import type { ColorSpace } from '../frames/frame-init.js';
import type { AccessUnit } from './annex-b-splitter.js';
import { Inspector, type CodedPicture } from './inspector.js';
import { costOf, isKeySlice } from './nal-units.js';
import type { SequenceSet } from './parameter-sets.js';

/** With no key picture to catch up at, a backlog is thrown away once it is this large. */
const MAX_BACKLOG_BYTES = 2 ** 26;

/** Why pictures are left out: one was lost or damaged, or the decoder is behind. */
export type SkipReason = 'damaged' | 'behind';

export interface LiveOptions {
  readonly decoding: Decoding;
  readonly maxBacklog: number;
  /** Replaces the stream's own tags. */
  readonly colorSpace?: ColorSpace;
}

export interface LiveHost {
  /** The frame is only lent. `timestamp` is in microseconds. */
  show(frame: DecodedFrame, timestamp: number): void;
  skipped(reason: SkipReason): void;
  failed(error: FramepipeError): void;
}

/** Feeds the pictures of a live stream to a decoder, leaving out those that cannot or need not be shown. */
export class LiveStream {
  private readonly inspector = new Inspector();
  private readonly backlog: AccessUnit[] = [];
  private backlogBytes = 0;
  private readonly decoder: LiveDecoder;
  private described?: { readonly sequence: SequenceSet; readonly format: StreamFormat };
  private pumping?: Promise<void>;
  private lastFailure?: string;
  private disposed = false;

  constructor(
    private readonly host: LiveHost,
    private readonly options: LiveOptions,
  ) {
    this.decoder = new LiveDecoder(options.decoding, {
      show: (frame, timestamp) => host.show(frame, timestamp),
      failed: (cause) => this.failedToDecode(cause),
    });
  }

  add(picture: AccessUnit): void {
    const catchesUp = this.backlog.length > this.options.maxBacklog && picture.units.some(isKeySlice);
    if (catchesUp || this.backlogBytes > MAX_BACKLOG_BYTES) this.dropBacklog();
    this.backlog.push(picture);
    this.backlogBytes += bytesIn(picture);
    this.pumping ??= Promise.resolve().then(() => this.pump());
  }

  /** Resolves once all that was added has been shown. */
  async flush(): Promise<void> {
    await this.pumping;
    this.inspector.reset();
    await this.decoder.flush();
  }

  dispose(): void {
    this.disposed = true;
    this.backlog.length = 0;
    this.decoder.dispose();
  }

  private dropBacklog(): void {
    for (const { units } of this.backlog.splice(0)) {
      this.inspector.reset();
      this.inspect(units.filter((unit) => !isKeySlice(unit)));
    }
    this.backlogBytes = 0;
    this.host.skipped('behind');
  }

  private async pump(): Promise<void> {
    for (let next; (next = this.backlog.shift());) {
      this.backlogBytes -= bytesIn(next);
      const picture = this.inspect(next.units);
      if (picture) await this.decode(picture, next.timestamp);
    }
    this.pumping = undefined;
  }

  private inspect(units: Uint8Array[]): CodedPicture | undefined {
    try {
      return this.inspector.inspect(units);
    } catch {
      this.host.skipped('damaged');
    }
  }

  private async decode(picture: CodedPicture, timestamp: number): Promise<void> {
    const { bytes, sequence, isKey, isOpenKey, restarts, order } = picture;
    if (this.described?.sequence !== sequence) this.described = { sequence, format: this.formatOf(sequence) };
    const { format } = this.described;
    if (restarts) await this.decoder.flush();
    await this.decoder.decode({
      ...{ format, timestamp, data: bytes, type: isKey || restarts ? 'key' : 'delta' },
      // Safari's decoder sorts frames by their timestamps, which here may be only times of arrival.
      order: sequence.reorders ? order : undefined,
      isDiscontinuous: isKey && !isOpenKey,
    });
  }

  private formatOf({ codec, size, presentation }: SequenceSet): StreamFormat {
    const tags = withTags(UNTAGGED, presentation.colorSpace);
    return describeStream({
      config: { codec, codedWidth: size[0], codedHeight: size[1], optimizeForLatency: true },
      tags,
      presentation: { ...presentation, colorSpace: withTags(tags, this.options.colorSpace) },
    });
  }

  private failedToDecode(cause: unknown): void {
    if (cause instanceof Refusal) return this.fail(cause.explain('The stream', 'H.265'));
    if (cause instanceof FramepipeError) return this.fail(cause);
    this.inspector.reset();
    this.host.skipped('damaged');
  }

  /** Each key picture is tried, since a camera's settings can change. The same fault is told once. */
  private fail(cause: unknown): void {
    const error = coded(cause, 'DECODE_FAILED', 'The H.265 stream could not be decoded. Check its encoder.');
    this.inspector.reset();
    if (error.message !== this.lastFailure && !this.disposed) this.host.failed(error);
    this.lastFailure = error.message;
  }
}

function bytesIn({ units }: AccessUnit): number {
  return units.reduce((sum, unit) => sum + costOf(unit), 0);
}
