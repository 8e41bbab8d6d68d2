import { AlphaStreamDecoder, closeOutput, type Output } from './alpha-stream.js';
import type { Decoder } from './decoder.js';
import { FrameSorter, MAX_REORDER } from './frame-sorter.js';
import type { DecoderLoader, StreamFormat, StreamPacket } from './stream.js';

/** A decoder that has taken this many packets and given nothing never will. */
const MAX_UNANSWERED = 400;
/** A decoder may take packets faster than it decodes them. With this many inside, each waits a moment for a frame. */
const [MAX_INSIDE, BREATH_MS] = [2 * MAX_REORDER, 20];

interface SessionHost<Packet> {
  frame(frame: Output, packet: Packet): void;
  failed(): void;
}

/** One decoder, from its start until it fails or is closed. Its calls always resolve, however it behaves. */
export class DecoderSession<Packet extends StreamPacket> {
  /** It has no `reason` if the decoder did not claim the stream. */
  failure?: { readonly reason?: unknown };
  /** All that it was given, until its first frame. */
  unanswered?: Packet[] = [];
  private decoder?: Decoder;
  private readonly sorter: FrameSorter<Packet>;
  private isClosed = false;
  /** Ends the call that is under way. */
  private interrupt?: () => void;
  private onFrame?: () => void;

  constructor(
    private readonly load: DecoderLoader,
    readonly format: StreamFormat,
    private readonly host: SessionHost<Packet>,
  ) {
    this.sorter = new FrameSorter(format.config, (...result) => host.frame(...result));
  }

  async decode(packet: Packet): Promise<void> {
    if ((this.unanswered?.push(packet) ?? 0) > MAX_UNANSWERED) this.failSilent();
    if (!this.decoder) await this.attempt(() => this.start());
    const { type, data, alpha } = packet;
    await this.attempt(async () => {
      const timestamp = this.sorter.add(packet);
      await this.decoder!.decode({ type, data, timestamp, ...(alpha && { alpha }) });
      if (this.sorter.length <= MAX_INSIDE) return;
      await new Promise<void>((resolve) => setTimeout((this.onFrame = resolve), BREATH_MS));
    });
  }

  /** With `expectsFrames`, a decoder that has still given none has failed. */
  async flush(expectsFrames: boolean): Promise<void> {
    await this.attempt(() => this.decoder!.flush());
    if (this.unanswered && expectsFrames) this.failSilent();
    this.sorter.drain();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.interrupt?.();
    this.sorter.end();
    try {
      this.decoder?.close();
    } catch {
      // WebCodecs throws if a decoder that has failed is closed, and so may one in its shape.
    }
  }

  private async start(): Promise<void> {
    const { config, hasAlphaStream, alphaRecord } = this.format;
    const Plain = await this.load(config);
    if (!Plain || !(await Plain.isConfigSupported(config)).supported) return this.fail({});
    if (this.isClosed) return;
    const error = (reason: unknown): void => this.fail({ reason });
    this.decoder = hasAlphaStream
      ? new AlphaStreamDecoder(Plain, (output) => this.receive(output), error, alphaRecord)
      : new Plain({ output: (color) => this.receive({ color, timestamp: color.timestamp }), error });
    await this.decoder.configure(config);
  }

  private receive(frame: Output): void {
    // Firefox may give one more frame after a decoder is closed.
    if (this.isClosed) return closeOutput(frame);
    this.unanswered = undefined;
    this.sorter.receive(frame);
    this.onFrame?.();
  }

  private attempt(call: () => void | Promise<void>): Promise<void> {
    return new Promise((resolve) => {
      if (this.isClosed) return resolve();
      this.interrupt = resolve;
      (async () => call())().then(resolve, (reason: unknown) => this.fail({ reason }));
    });
  }

  private failSilent(): void {
    this.fail({ reason: new Error('No frame came from the decoder.') });
  }

  private fail(failure: NonNullable<typeof this.failure>): void {
    if (this.isClosed) return;
    this.failure = failure;
    this.close();
    this.host.failed();
  }
}
