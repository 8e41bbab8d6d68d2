import { closeOutput } from './alpha-stream.js';
import { isUnavailable, Refusal } from './decoder-errors.js';
import { DecoderSession } from './session.js';
import type { DecoderLoader, ImportFrame, PendingFrame, StreamFormat, StreamPacket } from './stream.js';
import { Unpacker } from './unpack.js';

/** How a stream is to be decoded here. */
export interface Decoding {
  /** In order of preference. */
  readonly decoders: readonly DecoderLoader[];
  importerFor(format: StreamFormat): ImportFrame;
}

/** Where a driver's results go. */
export interface DriverHost<Packet> {
  /** Frames come in presentation order, each with the packet whose place it has. */
  frame(frame: PendingFrame, packet: Packet): void;
  /** Nothing more is decoded until a key packet. The cause is a `Refusal` if no decoder would start. */
  failed(cause: unknown): void;
}

/**
 * Turns a stream's packets into frames, with one decoder at a time. A decoder that fails before its first frame
 * gives way to the next, and no packet is lost. Calls take effect in order, and never reject.
 */
export class DecoderDriver<Packet extends StreamPacket = StreamPacket> {
  private session?: DecoderSession<Packet>;
  private format?: StreamFormat;
  private unpacker!: Unpacker;
  /** Which of the decoders is in use, and whether it has ever given a frame of this format. */
  private choice = { index: 0, isProven: false };
  private reasons: unknown[] = [];
  private needsKey = true;
  private lastCall = Promise.resolve();
  /** Counts calls of `close`, each of which cancels the calls before it. */
  private generation = 0;

  constructor(
    private readonly decoding: Decoding,
    private readonly host: DriverHost<Packet>,
  ) {}

  /** Resolves when it can take another. Until a key packet has come, others are left out. */
  decode(packet: Packet): Promise<void> {
    return this.enqueue(async (isCancelled) => {
      if (this.needsKey && packet.type !== 'key') return;
      if (packet.format !== this.format) await this.drain(true);
      if (isCancelled()) return;
      if (packet.format !== this.format) this.adopt(packet.format);
      this.needsKey = false;
      await (this.session ??= this.open()).decode(packet);
      await this.recover();
    });
  }

  /** Resolves once every frame has been given. Set `isAbandoned` if the stream was left at an arbitrary packet. */
  flush(isAbandoned = false): Promise<void> {
    return this.enqueue(() => this.drain(!isAbandoned));
  }

  /** Gives the decoder back, and drops what is in it. A later key packet starts another. */
  close(): void {
    this.generation++;
    this.session?.close();
    this.session = undefined;
    this.needsKey = true;
  }

  private enqueue(call: (isCancelled: () => boolean) => Promise<unknown>): Promise<void> {
    const { generation } = this;
    const isCancelled = (): boolean => generation !== this.generation;
    return (this.lastCall = this.lastCall.then(
      async () => void (isCancelled() || (await call(isCancelled))),
    ));
  }

  private async drain(expectsFrames: boolean): Promise<void> {
    if (this.needsKey) return;
    do await this.session?.flush(expectsFrames && !this.choice.isProven);
    while (await this.recover());
    this.needsKey = true;
  }

  private adopt(format: StreamFormat): void {
    this.session?.close();
    this.session = undefined;
    this.format = format;
    this.unpacker = new Unpacker(format, this.decoding.importerFor(format));
    this.choose(0);
  }

  private choose(index: number): void {
    this.choice = { index, isProven: false };
    if (!index) this.reasons = [];
  }

  private open(): DecoderSession<Packet> {
    const { choice, unpacker, host } = this;
    return new DecoderSession<Packet>(this.decoding.decoders[choice.index]!, this.format!, {
      frame(output, packet) {
        const { timestamp } = packet;
        choice.isProven = true;
        host.frame(
          { timestamp, take: () => unpacker.unpack(output), close: () => closeOutput(output) },
          packet,
        );
      },
      failed: () => void this.enqueue(() => this.recover()),
    });
  }

  /** Deals with a decoder's failure, and says whether another has taken over. */
  private async recover(): Promise<boolean> {
    const { session } = this;
    if (!session?.failure) return false;
    const { failure, unanswered } = session;
    const isUnclaimed = !('reason' in failure);
    // A decoder that has read this stream before, and now finds fault with it, has met damage.
    if (!unanswered || (this.choice.isProven && !isUnclaimed && !isUnavailable(failure.reason)))
      return this.stop(failure.reason);
    if (!isUnclaimed) this.reasons.push(failure.reason);
    const { reasons } = this;
    this.choose((this.choice.index + 1) % this.decoding.decoders.length);
    if (!this.choice.index) return this.stop(new Refusal(reasons));
    const next = (this.session = this.open());
    for (const packet of unanswered) await next.decode(packet);
    await this.recover();
    return !!this.session;
  }

  private stop(cause: unknown): false {
    this.session = undefined;
    this.needsKey = true;
    this.host.failed(cause);
    return false;
  }
}
