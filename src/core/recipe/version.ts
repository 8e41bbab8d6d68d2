let clock = 0;

/** The next value of a counter that orders all changes. */
export function tick(): number {
  return ++clock;
}

/** When a recipe last changed. A result drawn at another `changedAt` is stale. */
export class Version {
  /** The last change to the recipe or, once versions have been passed down, to anything above it. */
  changedAt = tick();
  /** The last change to the recipe itself. */
  touchedAt = this.changedAt;
  /** The last change by a source frame alone, with that frame's time in seconds. */
  frameAt = 0;
  time = 0;

  touch(): void {
    this.changedAt = this.touchedAt = tick();
  }

  inherit(input: Version): void {
    if (input.changedAt > this.changedAt) this.changedAt = input.changedAt;
    if (input.frameAt > this.frameAt) {
      this.frameAt = input.frameAt;
      this.time = input.time;
    }
  }

  markFrame(time: number): void {
    this.frameAt = this.changedAt = tick();
    this.time = time;
  }
}
