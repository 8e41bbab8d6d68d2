/** Reads the fields of a NAL unit that follow its two-byte header. It throws if they run out. */
export class BitReader {
  private next = 2;
  private zeros = 0;
  private byte = 0;
  private left = 0;

  constructor(private readonly unit: Uint8Array) {}

  get isAtEnd(): boolean {
    return !this.left && this.next >= this.unit.length;
  }

  flag(): boolean {
    if (!this.left) {
      // A 3 after two zeros is an emulation prevention byte.
      if (this.zeros >= 2 && this.unit[this.next] === 3) [this.next, this.zeros] = [this.next + 1, 0];
      if (this.next >= this.unit.length) throw new RangeError('A header is cut short.');
      this.byte = this.unit[this.next++]!;
      this.zeros = this.byte ? 0 : this.zeros + 1;
      this.left = 8;
    }
    return !!((this.byte >> --this.left) & 1);
  }

  bits(count: number): number {
    let value = 0;
    while (count--) value = value * 2 + Number(this.flag());
    return value;
  }

  /** An index into a list of this length, in as few bits as any can take. */
  index(length: number): number {
    return length > 1 ? this.bits(Math.ceil(Math.log2(length))) : 0;
  }

  /** An Exp-Golomb number. */
  number(max = 2 ** 32): number {
    let zeros = 0;
    while (zeros < 33 && !this.flag()) zeros++;
    const value = 2 ** zeros - 1 + this.bits(zeros);
    if (value > max) throw new RangeError('A header holds a number that is out of range.');
    return value;
  }

  /** Checks the 1 and the zeros that end a slice header, which shows that it was read in step. */
  align(): void {
    if (!this.flag() || this.bits(this.left)) throw new RangeError('A header does not end where it should.');
  }

  /** Signed Exp-Golomb numbers take the same bits, so this skips those too. */
  skipNumbers(count: number): void {
    while (count--) this.number();
  }
}
