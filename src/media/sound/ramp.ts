/** A change of gain is spread over at least this many seconds, so that it does not click. */
const SHORTEST_SECONDS = 0.015;

/** A gain that moves in a straight line to wherever it was last sent. Times are in seconds. */
export class Ramp {
  /** When it gets there. */
  end = -Infinity;
  private start = -Infinity;
  private from: number;

  constructor(public target: number) {
    this.from = target;
  }

  at(time: number): number {
    const { from, target, start, end } = this;
    return time >= end ? target : from + (target - from) * Math.max(0, (time - start) / (end - start));
  }

  /** Whether that is a new target. */
  moveTo(target: number, time: number, seconds = 0): boolean {
    if (target === this.target) return false;
    this.from = this.at(time);
    this.target = target;
    this.start = time;
    this.end = time + Math.max(seconds, SHORTEST_SECONDS);
    return true;
  }
}
