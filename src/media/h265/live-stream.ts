import { coded, type FramepipeError } from '../../base/errors.js';
import type { AccessUnit } from './annex-b-splitter.js';
import { Inspector, type CodedPicture } from './inspector.js';
import { NativeDecoder, SoftwareDecoder, type LiveDecoder, type LiveOutput } from './live-decoder.js';
import { costOf, isKeySlice } from './nal-units.js';

/** With no key picture to catch up at, a backlog is thrown away once it is this large. */
const MAX_BACKLOG_BYTES = 2 ** 26;

/** Why pictures are left out: one was lost or damaged, or the decoder is behind. */
export type SkipReason = 'damaged' | 'behind';

export interface LiveHost extends Omit<LiveOutput, 'damaged'> {
  skipped(reason: SkipReason): void;
  failed(error: FramepipeError): void;
}

/** Feeds the pictures of a live stream to a decoder, leaving out those that cannot or need not be shown. */
export class LiveStream {
  private readonly inspector = new Inspector();
  private readonly backlog: AccessUnit[] = [];
  private backlogBytes = 0;
  private decoder?: LiveDecoder;
  /** What `decoder` was chosen for. */
  private codec?: string;
  private pumping?: Promise<void>;
  private lastFailure?: string;
  private disposed = false;

  constructor(
    private readonly host: LiveHost,
    private readonly maxBacklog: number,
  ) {}

  add(picture: AccessUnit): void {
    const catchesUp = this.backlog.length > this.maxBacklog && picture.units.some(isKeySlice);
    if (catchesUp || this.backlogBytes > MAX_BACKLOG_BYTES) this.dropBacklog();
    this.backlog.push(picture);
    this.backlogBytes += bytesIn(picture);
    this.pumping ??= Promise.resolve().then(() => this.pump());
  }

  /** Resolves once all that was added has been shown. */
  async flush(): Promise<void> {
    await this.pumping;
    this.inspector.reset();
    await this.decoder?.flush();
  }

  dispose(): void {
    this.disposed = true;
    this.backlog.length = 0;
    this.decoder?.dispose();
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
      if (picture) await this.decode(picture, next.timestamp).catch((cause: unknown) => this.fail(cause));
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
    if (picture.restarts && picture.sequence.codec !== this.codec)
      await this.chooseDecoder(picture, await NativeDecoder.supports(picture));
    if (!this.disposed) await this.decoder!.decode(picture, timestamp);
    if (this.disposed) return this.decoder?.dispose();
    if (!(this.decoder instanceof NativeDecoder && this.decoder.isRefused)) return;
    await this.chooseDecoder(picture, false);
    if (picture.restarts) await this.decode(picture, timestamp);
    else this.skipToKey();
  }

  private skipToKey(): void {
    this.inspector.reset();
    this.host.skipped('damaged');
  }

  private async chooseDecoder(picture: CodedPicture, isNative: boolean): Promise<void> {
    if (!(this.decoder instanceof (isNative ? NativeDecoder : SoftwareDecoder))) {
      const output = { ...this.host, damaged: () => this.skipToKey() };
      const next = isNative ? new NativeDecoder(output) : await SoftwareDecoder.start(output);
      this.decoder?.dispose();
      this.decoder = next;
      if (this.disposed) next.dispose();
    }
    this.codec = picture.sequence.codec;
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
