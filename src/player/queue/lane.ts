import { UNIT_RECT, type Rect } from '../../base/geometry.js';
import type { QueuedGift } from './gift.js';

/** Places on the stage, each for one gift at a time. */
export class Lane {
  private readonly occupants: (QueuedGift | undefined)[];

  /** `areas` are in shares of the stage. */
  constructor(private readonly areas: readonly Rect[]) {
    this.occupants = areas.map(() => undefined);
  }

  /** For the gifts that name no lane. They lie over one another. */
  static wholeStage(concurrency: number): Lane {
    return new Lane(Array<Rect>(concurrency).fill(UNIT_RECT));
  }

  get isFull(): boolean {
    return !this.occupants.includes(undefined);
  }

  /** Gives the gift the first free place, or else that of `instead`. */
  enter(gift: QueuedGift, instead?: QueuedGift): Rect {
    const place = this.occupants.indexOf(instead);
    this.occupants[place] = gift;
    return this.areas[place]!;
  }

  leave(gift: QueuedGift): void {
    const place = this.occupants.indexOf(gift);
    if (place >= 0) this.occupants[place] = undefined;
  }
}
