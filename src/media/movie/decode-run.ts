import type { PendingFrame } from '../decode/stream.js';
import type { FrameSpan } from '../time/playable.js';
import type { FrameIndex } from './frame-index.js';
import type { TrackPacket } from './picture-track.js';
import { EDIT_ROUNDING, type PictureEdit } from './scan.js';

/** How many frames are decoded ahead. A hardware decoder has few to give out. */
const AHEAD = 3;
const NEAR_END_SECONDS = 0.25;

export interface PlacedFrame {
  readonly span: FrameSpan;
  readonly frame: PendingFrame;
}

/** Collects the frames of one edit from a time on, as a decoder gives them, and finds each its place in the movie. */
export class DecodeRun {
  /** No more frames will come. */
  isOver = false;
  failure?: { readonly cause: unknown; readonly isInDecoder?: boolean };
  /** Set if its packets stop before they should, so that a frame after a gap is not to be shown. */
  stopsShort = false;
  private readonly ready: PlacedFrame[] = [];
  /** Past the frames that are listed, only the next frame tells when one ends. */
  private unended?: PlacedFrame;
  private last?: { readonly time: number; readonly span: FrameSpan };
  /** When the last frame that was kept ends. */
  private reached?: number;
  private waiters: (() => void)[] = [];

  constructor(
    private readonly frameIndex: FrameIndex,
    readonly edit: PictureEdit,
    /** In the movie's time. */
    readonly from: number,
  ) {}

  /** `from` in the track's own time. */
  get trackTime(): number {
    return this.edit.from + Math.max(0, this.from - this.edit.at);
  }

  /** Whether the frame with this timestamp is certainly over by `from`. */
  isBefore(time: number): boolean {
    const { first, at, from } = this.edit;
    const movieTime = at + Math.max(0, time - from);
    return (
      time < first || (this.frameIndex.lists(movieTime) && this.isPast(this.frameIndex.spanAt(movieTime)))
    );
  }

  receive(frame: PendingFrame, { time, duration }: TrackPacket): void {
    const { frameIndex, edit, last } = this;
    if (time >= edit.to - EDIT_ROUNDING) this.end();
    if (this.isOver || time < edit.first) return frame.close();
    const movieTime = edit.at + Math.max(0, time - edit.from);
    const followsOn = last && (time === last.time || !frameIndex.lists(movieTime));
    const span = followsOn
      ? frameIndex.after(last.span, movieTime, duration)
      : frameIndex.spanOf(movieTime, duration);
    this.last = { time, span };
    this.endUnended(span.time);
    if (frameIndex.lists(span.end)) this.admit({ span, frame });
    else this.unended = { span, frame };
  }

  end(failure?: DecodeRun['failure']): void {
    if (this.isOver) return;
    this.endUnended(
      failure ? undefined : Math.min(this.frameIndex.duration, this.edit.at + this.edit.to - this.edit.from),
    );
    this.isOver = true;
    this.failure = failure;
    this.wake();
  }

  close(): void {
    this.end();
    for (const { frame } of this.ready.splice(0)) frame.close();
  }

  /** Nothing, once it is over. */
  async next(): Promise<PlacedFrame | undefined> {
    await this.until(() => this.ready.length > 0);
    const next = this.ready.shift();
    this.wake();
    return next;
  }

  untilHungry(): Promise<void> {
    return this.until(() => this.ready.length < AHEAD);
  }

  async until(holds = (): boolean => false): Promise<void> {
    while (!this.isOver && !holds()) await new Promise<void>((resolve) => this.waiters.push(resolve));
  }

  private endUnended(end: number | undefined): void {
    const { unended } = this;
    this.unended = undefined;
    if (!unended) return;
    const { span, frame } = unended;
    // A last frame that is far from the end is not the last that there should be.
    const isTrusted =
      end !== undefined &&
      end > span.time &&
      (unended.span !== this.last!.span || end - span.end < NEAR_END_SECONDS);
    this.admit({ frame, span: isTrusted ? { ...span, end } : span });
  }

  private admit(placed: PlacedFrame): void {
    const { span, frame } = placed;
    const skipsSome = this.stopsShort && span.time > (this.reached ?? this.from) + 1e-6;
    if (this.isPast(span) || skipsSome) return frame.close();
    this.reached = span.end;
    this.ready.push(placed);
    this.wake();
  }

  private isPast({ end }: FrameSpan): boolean {
    return end <= this.from && end < this.frameIndex.duration;
  }

  private wake(): void {
    for (const waiter of this.waiters.splice(0)) waiter();
  }
}
