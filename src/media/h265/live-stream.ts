import { coded, FramepipeError } from '../../base/errors.js';
import { Refusal } from '../decode/decoder-errors.js';
import type { Decoding } from '../decode/driver.js';
import { LiveDecoder } from '../decode/live-decoder.js';
import { describeStream, type StreamFormat } from '../decode/stream.js';
import { UNTAGGED, withTags } from '../frames/color-tags.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import type { ColorSpace } from '../frames/frame-init.js';
import type { AccessUnit } from './annex-b-splitter.js';
import type { ForeignFormat } from './foreign-formats.js';
import { Inspector, type CodedPicture } from './inspector.js';
import { IntraRefresh, type JoinedPicture } from './intra-refresh.js';
import { costOfAll, isKeySlice } from './nal-units.js';
import type { SequenceSet } from './parameter-sets.js';

/** With no key picture to catch up at, a backlog is thrown away once it is this large. */
const MAX_BACKLOG_BYTES = 2 ** 26;

/** Catching up at an intra refresh costs a sweep of grey, so it is done only this many pictures later. */
const REFRESH_SLACK = 60;
/** A stream that has given nothing to start at in this many pictures is reported, so that a key picture can be asked for. */
const PATIENCE = 120;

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
  private readonly inspector = new Inspector(true);
  private readonly refresh = new IntraRefresh(this.inspector);
  private readonly backlog: AccessUnit[] = [];
  private backlogBytes = 0;
  private readonly decoder: LiveDecoder;
  private described?: { readonly sequence: SequenceSet; readonly format: StreamFormat };
  /** How many of the frames to come only stand in for references. */
  private standIns = 0;
  /** How many pictures have been left out while there was nothing to start at. */
  private unexplained = 0;
  private pumping?: Promise<void>;
  private lastFailure?: string;
  private disposed = false;

  constructor(
    private readonly host: LiveHost,
    private readonly options: LiveOptions,
  ) {
    this.decoder = new LiveDecoder(options.decoding, {
      show: (frame, timestamp) => (this.standIns ? void this.standIns-- : host.show(frame, timestamp)),
      failed: (cause) => this.failedToDecode(cause),
    });
  }

  add(picture: AccessUnit): void {
    const excess = this.backlog.length - this.options.maxBacklog;
    const catchesUp = picture.units.some(isKeySlice)
      ? excess > 0
      : excess > REFRESH_SLACK && this.refresh.startsAt(picture);
    if (catchesUp || this.backlogBytes > MAX_BACKLOG_BYTES) this.dropBacklog();
    this.backlog.push(picture);
    this.backlogBytes += costOfAll(picture.units);
    this.pumping ??= Promise.resolve().then(() => this.pump());
  }

  /** Reports that the bytes are in another format. */
  refuse(format: ForeignFormat): void {
    const message = `H265Source was given ${format}. Push raw H.265 in Annex B form, or play this with LiveStream or Movie.`;
    this.fail(new FramepipeError('UNSUPPORTED', message));
  }

  /** Resolves once all that was added has been shown. */
  async flush(): Promise<void> {
    await this.pumping;
    this.refresh.reset(true);
    this.unexplained = 0;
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
    this.refresh.reset();
    this.backlogBytes = 0;
    this.host.skipped('behind');
  }

  private async pump(): Promise<void> {
    for (let next; (next = this.backlog.shift());) {
      this.backlogBytes -= costOfAll(next.units);
      for (const each of this.refresh.admit(next)) {
        const picture = this.disposed ? undefined : this.inspect(each.units);
        if (picture) await this.decode(picture, each);
        else if (++this.unexplained === PATIENCE) this.host.skipped('damaged');
      }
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

  private async decode(picture: CodedPicture, { timestamp, isStandIn }: JoinedPicture): Promise<void> {
    const { bytes, sequence, isKey, isOpenKey, restarts, order } = picture;
    if (this.described?.sequence !== sequence) this.described = { sequence, format: this.formatOf(sequence) };
    const { format } = this.described;
    if (restarts) {
      await this.decoder.flush();
      this.standIns = 0;
    }
    if (isStandIn) this.standIns++;
    // From here on, every skip has a cause that is reported at once.
    this.unexplained = Infinity;
    await this.decoder.decode({
      ...{ format, timestamp, data: bytes, type: isKey || restarts ? 'key' : 'delta' },
      // Safari's decoder sorts frames by their timestamps, which here may be only times of arrival.
      order: sequence.reorderDepth ? order : undefined,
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
