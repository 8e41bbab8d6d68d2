import { coded } from '../../base/errors.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import { DecoderDriver, type Decoding } from './driver.js';
import type { PendingFrame, StreamPacket } from './stream.js';

interface LiveDecoderHost {
  /** The frame is only lent. `timestamp` is in microseconds. */
  show(frame: DecodedFrame, timestamp: number): void;
  /** As for a driver. A frame that could not be shown gives an `INVALID_FRAME`. */
  failed(cause: unknown): void;
}

/** Decodes a stream that has no clock: each frame is shown as soon as it can be. */
export class LiveDecoder {
  private readonly driver: DecoderDriver;
  private showing = Promise.resolve();
  private isDisposed = false;

  constructor(
    decoding: Decoding,
    private readonly host: LiveDecoderHost,
  ) {
    this.driver = new DecoderDriver(decoding, {
      frame: (frame) => void (this.showing = this.showing.then(() => this.show(frame))),
      failed: (cause) => host.failed(cause),
    });
  }

  /** Resolves when it can take another. */
  async decode(packet: StreamPacket): Promise<void> {
    const { showing } = this;
    if (!this.isDisposed) await this.driver.decode(packet);
    await showing;
  }

  /** Resolves once every frame has been shown. The next packet must be a key. */
  async flush(): Promise<void> {
    await this.driver.flush();
    await this.showing;
  }

  dispose(): void {
    this.isDisposed = true;
    this.driver.close();
  }

  private async show(pending: PendingFrame): Promise<void> {
    if (this.isDisposed) return pending.close();
    let frame: DecodedFrame | undefined;
    try {
      frame = await pending.take();
      if (!this.isDisposed) this.host.show(frame, pending.timestamp);
    } catch (cause) {
      this.host.failed(
        coded(cause, 'INVALID_FRAME', 'A decoded frame could not be shown. Check the stream.'),
      );
    } finally {
      frame?.close();
    }
  }
}
