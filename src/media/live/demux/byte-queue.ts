import { FramepipeError } from '../../../base/errors.js';

/** The most that one tag, box or picture may take. */
export const MAX_UNIT_BYTES = 2 ** 25;

export function tooLarge(what: string, limit = MAX_UNIT_BYTES): FramepipeError {
  const message = `The stream has ${what} of over ${limit / 2 ** 20} MiB. Lower its bitrate, or check the server.`;
  return new FramepipeError('TOO_LARGE', message);
}

/** Bytes that have come and have not been parsed yet. */
export class ByteQueue {
  private buffer = new Uint8Array(2 ** 12);
  private start = 0;
  private end = 0;

  /** It holds until the next `push`. */
  get bytes(): Uint8Array {
    return this.buffer.subarray(this.start, this.end);
  }

  get length(): number {
    return this.end - this.start;
  }

  push(bytes: Uint8Array): void {
    if (this.end + bytes.length > this.buffer.length) {
      const { bytes: held, length } = this;
      if (2 * (length + bytes.length) > this.buffer.length)
        this.buffer = new Uint8Array(2 * (length + bytes.length));
      this.buffer.set(held);
      [this.start, this.end] = [0, length];
    }
    this.buffer.set(bytes, this.end);
    this.end += bytes.length;
  }

  skip(count: number): void {
    this.start += count;
  }

  /** A copy. */
  take(count = this.length): Uint8Array<ArrayBuffer> {
    return this.buffer.slice(this.start, (this.start += count));
  }
}

/** A big-endian number. Bytes past the end count as 0. */
export function uint(bytes: Uint8Array, at: number, length: number): number {
  let value = 0;
  for (const end = at + length; at < end; at++) value = value * 256 + (bytes[at] ?? 0);
  return value;
}

export function ascii(bytes: Uint8Array, at: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(at, at + length));
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a?.length === b?.length && (!a || a.every((byte, at) => byte === b![at]));
}

/** Runs a parser, which throws a `RangeError` at damage, and then says that something was lost. */
export function orLost(output: { lost(): void }, parse: () => void): void {
  try {
    parse();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    output.lost();
  }
}
