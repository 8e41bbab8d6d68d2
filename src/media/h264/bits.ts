// Headers are rewritten as texts of ones and zeros.
import { BitReader } from '../h265/bit-reader.js';

/** Keeps what it reads. */
export class CopyingReader extends BitReader {
  private copied = '';

  override flag(): boolean {
    const flag = super.flag();
    this.copied += Number(flag);
    return flag;
  }

  /** The bits read since the last call. */
  take(): string {
    const { copied } = this;
    this.copied = '';
    return copied;
  }

  takeRest(): string {
    while (!this.isAtEnd) this.flag();
    return this.take().replace(/0+$/, '');
  }
}

/** Reads a unit's first bytes. Its header has one, where the reader expects two. */
export function readerOf(unit: Uint8Array, length: number): CopyingReader {
  return new CopyingReader(Uint8Array.of(1, ...unit.subarray(0, length)));
}

export function binary(value: number, length: number): string {
  return value.toString(2).padStart(length, '0');
}

export function expGolomb(value: number): string {
  const bits = (value + 1).toString(2);
  return '0'.repeat(bits.length - 1) + bits;
}

/** The last byte is filled with zeros. */
export function bytesOf(bits: string): number[] {
  return (bits.match(/.{1,8}/g) ?? []).map((group) => parseInt(group.padEnd(8, '0'), 2));
}

/** With an emulation prevention byte wherever they would otherwise look like a start code. */
export function escaped(bytes: ArrayLike<number>): Uint8Array {
  const out = new Uint8Array(Math.ceil(bytes.length * 1.5));
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at]! <= 3 && out[length - 1] === 0 && out[length - 2] === 0) out[length++] = 3;
    out[length++] = bytes[at]!;
  }
  return out.subarray(0, length);
}

export function unescaped(unit: Uint8Array): Uint8Array {
  return unit.filter((byte, at) => byte !== 3 || unit[at - 1] !== 0 || unit[at - 2] !== 0);
}
