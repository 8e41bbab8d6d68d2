/** A playback position in seconds, which moves with real time. */
export class PlaybackClock {
  private since = performance.now();

  constructor(
    private position: number,
    readonly rate: number,
  ) {}

  get now(): number {
    return this.position + ((performance.now() - this.since) / 1e3) * this.rate;
  }

  set now(position: number) {
    this.position = position;
    this.since = performance.now();
  }

  /** Resolves when the clock shows `position`, or as soon as `signal` aborts. */
  async reach(position: number, signal: AbortSignal): Promise<void> {
    // The clock may be put back while we wait.
    for (let wait; !signal.aborted && (wait = ((position - this.now) / this.rate) * 1e3) >= 1;)
      await sleep(wait, signal);
  }
}

/** Resolves after a time, or as soon as `signal` aborts. */
export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, milliseconds);
    signal?.addEventListener('abort', done);
  });
}
