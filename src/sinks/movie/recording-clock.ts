/** A stretch of real time that is in the recording. */
export interface Take {
  readonly from: number;
  to: number;
  /** Where it begins in the movie. */
  readonly at: number;
}

/** Real time, in seconds. */
export function now(): number {
  return performance.now() / 1e3;
}

/** The one clock of a live recording's picture and sound. It leaves the pauses out. */
export class RecordingClock {
  readonly takes: Take[] = [];

  /** How much has been recorded. */
  get time(): number {
    const take = this.takes.at(-1);
    return take ? take.at + Math.min(now(), take.to) - take.from : 0;
  }

  get isRunning(): boolean {
    return this.takes.at(-1)?.to === Infinity;
  }

  /** Starts the clock unless it is running, and reads it. */
  run(): number {
    const { time } = this;
    if (!this.isRunning) this.takes.push({ from: now(), to: Infinity, at: time });
    return time;
  }

  stop(): void {
    const take = this.takes.at(-1);
    if (take) take.to = Math.min(take.to, now());
  }
}
