/** A playback position in seconds, which moves with real time. */
export class Clock {
  private position = 0;
  /** Unset until the first wait, so that the time a decoder takes to start is not counted as lateness. */
  private since?: number;

  get now(): number {
    return this.position + (performance.now() - (this.since ??= performance.now())) / 1e3;
  }

  startAt(position: number): void {
    this.position = position;
    this.since = undefined;
  }

  /** Resolves when the clock shows `position`, or as soon as `signal` aborts. It always yields to other tasks. */
  reach(position: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve();
      const done = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', done);
        resolve();
      };
      const timer = setTimeout(done, (position - this.now) * 1e3);
      signal.addEventListener('abort', done);
    });
  }
}
