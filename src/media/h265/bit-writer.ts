/** Writes one NAL unit of the base layer. */
export class BitWriter {
  private readonly bytes: number[];
  private byte = 0;
  private count = 0;

  constructor(type: number) {
    this.bytes = [type << 1, 1];
  }

  bits(count: number, value = 0): this {
    while (count--) {
      this.byte = (this.byte << 1) | ((value >> count) & 1);
      if (++this.count < 8) continue;
      // An emulation prevention byte.
      if (this.byte <= 3 && !this.bytes.at(-1) && !this.bytes.at(-2)) this.bytes.push(3);
      this.bytes.push(this.byte);
      this.byte = this.count = 0;
    }
    return this;
  }

  /** Exp-Golomb numbers. A signed 0 is written alike. */
  numbers(...values: number[]): this {
    for (const value of values) {
      const zeros = 31 - Math.clz32(value + 1);
      this.bits(zeros).bits(zeros + 1, value + 1);
    }
    return this;
  }

  /** A 1, and zeros to the end of the byte. */
  align(): this {
    return this.bits(1, 1).bits((8 - this.count) % 8);
  }

  finish(): Uint8Array {
    return Uint8Array.from(this.align().bytes);
  }
}
