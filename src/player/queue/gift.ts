import type { FramepipeError } from '../../base/errors.js';
import type { Rect } from '../../base/geometry.js';
import type { AlphaVideo } from '../alpha-video.js';
import type { FileInput } from '../load.js';
import type { SlotValues } from '../slots/slot-value.js';
import type { GiftSettings } from './options.js';

/** `blocked`, `failed`, `timed-out` and `stalled` come with an error. */
export type GiftOutcome =
  | 'played'
  | 'merged'
  | 'dropped'
  | 'interrupted'
  | 'cancelled'
  | 'blocked'
  | 'failed'
  | 'timed-out'
  | 'stalled';

/** A gift that waits or plays. */
export interface Gift {
  readonly source: FileInput;
  readonly priority: number;
  readonly mergeKey: string | number | undefined;
  readonly lane: string | undefined;
  /** 1, and one more for each gift that was merged into it. */
  readonly count: number;
  /** Set once it has opened. The player disposes of it. */
  readonly video: AlphaVideo | undefined;
}

/** Seconds spent in each phase, and 0 for one that was never reached. */
export interface GiftTimings {
  /** In the queue. */
  readonly waiting: number;
  /** From its turn to its first frame. */
  readonly loading: number;
  /** From its first frame to its end. */
  readonly playing: number;
}

/** What became of one call to {@link GiftPlayer.play}. */
export interface GiftResult {
  readonly outcome: GiftOutcome;
  /** Why it failed, timed out, stalled or was blocked. */
  readonly error?: FramepipeError;
  /** 1, and one more for each gift that was merged into it. */
  readonly count: number;
  readonly timings: GiftTimings;
  /** How many frames reached the graph. */
  readonly frames: number;
  /** How many were skipped for being late. */
  readonly droppedFrames: number;
  /** Whether the browser was refusing its sound. See `unlock`. */
  readonly soundBlocked: boolean;
  /** Why each slot that failed stayed empty, by name. */
  readonly slotErrors: ReadonlyMap<string, FramepipeError>;
}

/** A gift as the player sees it. */
export class QueuedGift implements Gift {
  priority: number;
  count = 1;
  slots: SlotValues;
  video: AlphaVideo | undefined;
  /** Its place in its lane, once its turn has come. */
  area: Rect | undefined;
  frames = 0;
  droppedFrames = 0;
  readonly result: Promise<GiftResult>;
  private resolve!: (result: GiftResult) => void;
  private readonly lifetime = new AbortController();
  /** When each phase began. */
  private readonly marks = [performance.now()];

  constructor(
    readonly source: FileInput,
    readonly settings: GiftSettings,
  ) {
    this.priority = settings.priority;
    this.slots = { ...settings.slots };
    this.result = new Promise((resolve) => (this.resolve = resolve));
  }

  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  get mergeKey(): string | number | undefined {
    return this.settings.mergeKey;
  }

  get lane(): string | undefined {
    return this.settings.lane;
  }

  /** Aborted when it settles, which stops all that is being done for it. */
  get signal(): AbortSignal {
    return this.lifetime.signal;
  }

  nextPhase(): void {
    this.marks.push(performance.now());
  }

  absorb({ priority, slots }: QueuedGift): void {
    this.count++;
    this.priority = Math.max(this.priority, priority);
    this.slots = { ...this.slots, ...slots };
    if (this.video?.disposed === false) void this.video.setSlots(slots);
  }

  settle(outcome: GiftOutcome, error?: FramepipeError): GiftResult {
    const { marks, count, frames, droppedFrames, video } = this;
    this.nextPhase();
    const seconds = (phase: number): number => (marks[phase + 1]! - marks[phase]!) / 1e3 || 0;
    const result: GiftResult = {
      outcome,
      ...(error && { error }),
      count,
      timings: { waiting: seconds(0), loading: seconds(1), playing: seconds(2) },
      frames,
      droppedFrames,
      soundBlocked: !!video?.soundBlocked,
      slotErrors: new Map(video?.slotErrors),
    };
    this.lifetime.abort();
    this.resolve(result);
    return result;
  }
}
