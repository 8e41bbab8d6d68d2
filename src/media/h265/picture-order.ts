// H.264 and H.265 number their pictures alike, by a picture order count (POC) whose low bits each slice holds.

/** What a picture's header says of its count. */
interface OrderCount {
  readonly lowBits: number;
  /** At which `lowBits` wraps. */
  readonly cycle: number;
  /** Whether later pictures take their high bits from it. */
  readonly isAnchor: boolean;
  /** Whether every picture before it in the stream is shown before it, and before all that follow. */
  readonly startsAfresh: boolean;
  /** Whether it is of a kind that may be shown before an earlier one. In any other, a lower count is a reset. */
  readonly mayGoBack: boolean;
}

/** Takes each picture's units in turn. It gives nothing where pictures are never reordered, and throws at damage. */
export type OrderReader = (units: readonly Uint8Array[]) => OrderCount | undefined;

/** Left before a picture that starts the count afresh, for those that follow it and are shown before it. */
const ROOM = 64;

/** Numbers a stream's pictures in presentation order, for when its timestamps may be in decode order. */
export class PictureOrder {
  private anchor = { lowBits: 0, order: 0 };
  private highest = 0;

  constructor(private readonly read: OrderReader) {}

  /** The numbers have gaps. */
  next(units: readonly Uint8Array[]): number {
    const count = this.countOf(units);
    if (!count) return ++this.highest;
    const { lowBits, cycle, isAnchor, startsAfresh, mayGoBack } = count;
    let order = this.anchor.order + ((lowBits - this.anchor.lowBits + 1.5 * cycle) % cycle) - cycle / 2;
    if (startsAfresh || (order <= this.highest && !mayGoBack)) order = this.highest + ROOM;
    if (isAnchor) this.anchor = { lowBits, order };
    this.highest = Math.max(this.highest, order);
    return order;
  }

  /** Whether a header is damaged is for the decoder to say. */
  private countOf(units: readonly Uint8Array[]): OrderCount | undefined {
    try {
      return this.read(units);
    } catch {
      return undefined;
    }
  }
}
