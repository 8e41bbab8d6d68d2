/** How long a display waits for an animation frame, which never comes in a hidden tab. */
const FRAME_TIMEOUT_MS = 50;

/** Runs one flush for any number of requests. */
export class Scheduler {
  private timer?: ReturnType<typeof setTimeout>;
  private frame?: number;
  private urgent = false;

  constructor(private readonly flush: () => void) {}

  /** An urgent flush runs as the next task. Otherwise it waits until the screen can show it. */
  request(urgent: boolean): void {
    if (this.timer !== undefined && (this.urgent || !urgent)) return;
    this.cancel();
    this.urgent = urgent || typeof requestAnimationFrame === 'undefined';
    this.timer = setTimeout(this.flush, this.urgent ? 0 : FRAME_TIMEOUT_MS);
    if (!this.urgent) this.frame = requestAnimationFrame(this.flush);
  }

  cancel(): void {
    clearTimeout(this.timer);
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.timer = this.frame = undefined;
  }
}
