import { FramepipeError } from '../../base/errors.js';
import type { ByteReader } from './byte-reader.js';

/** A file that is on its way into memory, in order. A read waits for its bytes. */
export class ArrivingFile implements ByteReader {
  /** From the file's start. */
  received: Uint8Array = new Uint8Array(0);
  readonly whole: Promise<Uint8Array>;
  /** How much of it is to be read. Set it before the first read. */
  length = 0;
  private isWhole = false;
  private readonly waiters: (() => void)[] = [];

  /** `load` tells of all that has come so far. It may start again. */
  constructor(load: (onProgress: (received: Uint8Array) => void) => Promise<Uint8Array>) {
    this.whole = load((received) => this.receive(received));
    this.whole.then(
      (bytes) => {
        this.isWhole = true;
        this.receive(bytes);
      },
      () => this.wake(),
    );
  }

  /** Gives what `find` gives of the bytes so far, once that is anything. Nothing, if the file is whole first. */
  async until<Found>(find: (received: Uint8Array) => Found | undefined): Promise<Found | undefined> {
    while (!this.isWhole) {
      const found = find(this.received);
      if (found !== undefined) return found;
      await Promise.race([this.whole, new Promise<void>((resolve) => this.waiters.push(resolve))]);
    }
  }

  size(): Promise<number> {
    return Promise.resolve(this.length);
  }

  async read(start: number, end: number): Promise<Uint8Array> {
    await this.until(({ length }) => length >= end || undefined);
    if (this.received.length >= end) return this.received.subarray(start, end);
    throw new FramepipeError('DECODE_FAILED', 'The file is cut short. Copy or download it again.');
  }

  private receive(received: Uint8Array): void {
    if (this.isWhole || received.length > this.received.length) this.received = received;
    this.wake();
  }

  private wake(): void {
    for (const waiter of this.waiters.splice(0)) waiter();
  }
}
