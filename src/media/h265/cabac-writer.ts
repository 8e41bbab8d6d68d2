// H.265's arithmetic coder, by its section 9.3.
import type { BitWriter } from './bit-writer.js';

/** The standard's `rangeTabLps`: for each state, the less probable symbol's share of four sizes of range. */
const LPS_RANGES = [
  128, 176, 208, 240, 128, 167, 197, 227, 128, 158, 187, 216, 123, 150, 178, 205, 116, 142, 169, 195, 111,
  135, 160, 185, 105, 128, 152, 175, 100, 122, 144, 166, 95, 116, 137, 158, 90, 110, 130, 150, 85, 104, 123,
  142, 81, 99, 117, 135, 77, 94, 111, 128, 73, 89, 105, 122, 69, 85, 100, 116, 66, 80, 95, 110, 62, 76, 90,
  104, 59, 72, 86, 99, 56, 69, 81, 94, 53, 65, 77, 89, 51, 62, 73, 85, 48, 59, 69, 80, 46, 56, 66, 76, 43, 53,
  63, 72, 41, 50, 59, 69, 39, 48, 56, 65, 37, 45, 54, 62, 35, 43, 51, 59, 33, 41, 48, 56, 32, 39, 46, 53, 30,
  37, 43, 50, 29, 35, 41, 48, 27, 33, 39, 45, 26, 31, 37, 43, 24, 30, 35, 41, 23, 28, 33, 39, 22, 27, 32, 37,
  21, 26, 30, 35, 20, 24, 29, 33, 19, 23, 27, 31, 18, 22, 26, 30, 17, 21, 25, 28, 16, 20, 23, 27, 15, 19, 22,
  25, 14, 18, 21, 24, 14, 17, 20, 23, 13, 16, 19, 22, 12, 15, 18, 21, 12, 14, 17, 20, 11, 14, 16, 19, 11, 13,
  15, 18, 10, 12, 15, 17, 10, 12, 14, 16, 9, 11, 13, 15, 9, 11, 12, 14, 8, 10, 12, 14, 8, 9, 11, 13, 7, 9, 11,
  12, 7, 9, 10, 12, 7, 8, 10, 11, 6, 8, 9, 11, 6, 7, 9, 10, 6, 7, 8, 9,
];
/** The standard's `transIdxLps`. */
const AFTER_LPS = [
  0, 0, 1, 2, 2, 4, 4, 5, 6, 7, 8, 9, 9, 11, 11, 12, 13, 13, 15, 15, 16, 16, 18, 18, 19, 19, 21, 21, 22, 22,
  23, 24, 24, 25, 26, 26, 27, 27, 28, 29, 29, 30, 30, 30, 31, 32, 32, 33, 33, 33, 34, 34, 35, 35, 35, 36, 36,
  36, 37, 37, 37, 38, 38,
];

/** The probability of one kind of bin. */
export interface BinModel {
  state: number;
  likely: number;
}

/** From a syntax element's `initValue`, for a slice whose QP is 26. */
export function binModel(initValue: number): BinModel {
  const [slope, offset] = [(initValue >> 4) * 5 - 45, ((initValue & 15) << 3) - 16];
  const level = ((slope * 26) >> 4) + offset;
  return level > 63 ? { state: level - 64, likely: 1 } : { state: 63 - level, likely: 0 };
}

export class CabacWriter {
  private low = 0;
  private range = 510;
  /** Bits that wait for a carry to be known. */
  private outstanding = 0;
  private isFirstBit = true;

  constructor(private readonly writer: BitWriter) {}

  bin(model: BinModel, value: number): void {
    const lpsRange = LPS_RANGES[4 * model.state + ((this.range >> 6) & 3)]!;
    this.range -= lpsRange;
    if (value === model.likely) model.state = Math.min(model.state + 1, 62);
    else {
      this.low += this.range;
      this.range = lpsRange;
      if (!model.state) model.likely = value;
      model.state = AFTER_LPS[model.state]!;
    }
    this.renormalize();
  }

  bypassZero(): void {
    this.shift();
  }

  /** With true, it ends the slice's data, short of the stop bit. */
  terminate(ends: boolean): void {
    this.range -= 2;
    if (ends) [this.low, this.range] = [this.low + this.range, 2];
    this.renormalize();
    if (!ends) return;
    this.put(this.low >> 9);
    this.writer.bits(1, this.low >> 8);
  }

  private renormalize(): void {
    for (; this.range < 256; this.range *= 2) this.shift();
  }

  private shift(): void {
    if (this.low < 256) this.put(0);
    else if (this.low >= 512) {
      this.low -= 512;
      this.put(1);
    } else {
      this.low -= 256;
      this.outstanding++;
    }
    this.low *= 2;
  }

  private put(bit: number): void {
    if (!this.isFirstBit) this.writer.bits(1, bit);
    this.isFirstBit = false;
    for (; this.outstanding; this.outstanding--) this.writer.bits(1, 1 - bit);
  }
}
