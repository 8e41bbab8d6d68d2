import type { QueuedGift } from './gift.js';

interface Entry {
  readonly gift: QueuedGift;
  /** As it was when the gift was added, so that the order holds while a merge raises the gift's own. */
  readonly priority: number;
  readonly arrival: number;
}

/** A priority queue of the gifts that wait. Among equals, the first to come is the first to play. */
export class GiftQueue {
  private readonly sorted: Entry[] = [];
  private readonly sortedByLane = new Map<string | undefined, Entry[]>();
  private readonly entries = new Map<QueuedGift, Entry>();
  private readonly byMergeKey = new Map<unknown, QueuedGift>();
  private arrivals = 0;

  get length(): number {
    return this.sorted.length;
  }

  get first(): QueuedGift | undefined {
    return this.sorted[0]?.gift;
  }

  get last(): QueuedGift | undefined {
    return this.sorted.at(-1)?.gift;
  }

  firstIn(lane: string | undefined): QueuedGift | undefined {
    return this.sortedByLane.get(lane)?.[0]?.gift;
  }

  toArray(): QueuedGift[] {
    return this.sorted.map(({ gift }) => gift);
  }

  withMergeKey(key: string | number): QueuedGift | undefined {
    return this.byMergeKey.get(key);
  }

  add(gift: QueuedGift): void {
    const entry = { gift, priority: gift.priority, arrival: this.arrivals++ };
    for (const list of this.listsOf(gift)) list.splice(countAhead(list, entry), 0, entry);
    this.entries.set(gift, entry);
    if (gift.mergeKey !== undefined) this.byMergeKey.set(gift.mergeKey, gift);
  }

  delete(gift: QueuedGift): void {
    const entry = this.entries.get(gift);
    if (!entry) return;
    for (const list of this.listsOf(gift)) list.splice(countAhead(list, entry), 1);
    this.entries.delete(gift);
    this.byMergeKey.delete(gift.mergeKey);
  }

  /** Moves a waiting gift whose priority has changed to the back of its new equals. */
  reprioritize(gift: QueuedGift): void {
    const entry = this.entries.get(gift);
    if (!entry || entry.priority === gift.priority) return;
    this.delete(gift);
    this.add(gift);
  }

  takeAll(): QueuedGift[] {
    this.entries.clear();
    this.sortedByLane.clear();
    this.byMergeKey.clear();
    return this.sorted.splice(0).map(({ gift }) => gift);
  }

  private listsOf({ lane }: QueuedGift): Entry[][] {
    if (!this.sortedByLane.has(lane)) this.sortedByLane.set(lane, []);
    return [this.sorted, this.sortedByLane.get(lane)!];
  }
}

function countAhead(sorted: readonly Entry[], { priority, arrival }: Entry): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const other = sorted[middle]!;
    if (other.priority === priority ? other.arrival < arrival : other.priority > priority) low = middle + 1;
    else high = middle;
  }
  return low;
}
