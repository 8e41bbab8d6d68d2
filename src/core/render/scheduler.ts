import { isHidden, nextMessage } from '../../base/tasks.js';

/** How long a display waits for an animation frame, which never comes in a hidden tab. */
const FRAME_TIMEOUT_MS = 50;

/** Runs one flush for any number of requests. */
export class Scheduler {
  private wanted?: 'next task' | 'next frame';
  private disarm?: () => void;
  private arming = false;

  constructor(private readonly flush: () => void) {}

  /** An urgent flush runs as the next task. Otherwise it waits until the screen can show it. */
  request(urgent: boolean): void {
    if (this.wanted === 'next task' || (this.wanted && !urgent)) return;
    this.cancel();
    this.wanted = urgent || typeof requestAnimationFrame === 'undefined' ? 'next task' : 'next frame';
    // Timers cost as much as the rest of a small frame, and a caller who renders at once needs none.
    if (!this.arming) void Promise.resolve().then(this.arm);
    this.arming = true;
  }

  cancel(): void {
    this.disarm?.();
    this.wanted = this.disarm = undefined;
  }

  private readonly arm = (): void => {
    this.arming = false;
    if (!this.wanted) return;
    const frame = this.wanted === 'next frame' && requestAnimationFrame(this.flush);
    const timer = setTimeout(this.flush, frame === false ? 0 : FRAME_TIMEOUT_MS);
    // A hidden tab throttles timers, and a call or a recording must go on.
    if (frame === false && isHidden())
      void nextMessage().then(() => this.wanted === 'next task' && this.flush());
    this.disarm = () => {
      clearTimeout(timer);
      if (frame) cancelAnimationFrame(frame);
    };
  };
}
