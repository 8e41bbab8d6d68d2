import type { Point } from '../../base/geometry.js';
import type { Face } from './faces-image.js';

/** The low-pass cutoff for a landmark at rest, in hertz. */
const RESTING_CUTOFF = 0.5;
/** A landmark this far from where it was, in face sizes, adds one hertz. The cutoff grows with the square. */
const JITTER = 0.01;
/** How many seconds past its last sighting a moving face is carried on. */
const MAX_LEAD = 0.12;

interface Extent {
  readonly middle: Point;
  readonly sides: Point;
}

function extentOf(points: readonly Point[]): Extent {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
  const span = (values: number[]): number => Math.max(...values) - Math.min(...values) || 1;
  return { middle: [mean(xs), mean(ys)], sides: [span(xs), span(ys)] };
}

/** One face through time. Its landmarks are smoothed heavily while they jitter, and hardly at all while they move. */
export class SteadyFace {
  private extent: Extent;
  private velocity: Point = [0, 0];

  constructor(
    readonly id: number,
    private landmarks: readonly Point[],
    private seenAt: number,
    public presence: number,
  ) {
    this.extent = extentOf(landmarks);
  }

  /** In face sizes. */
  distanceTo(landmarks: readonly Point[]): number {
    return this.gap(this.extent.middle, extentOf(landmarks).middle);
  }

  see(landmarks: readonly Point[], time: number): void {
    const [before, elapsed] = [this.extent.middle, time - this.seenAt];
    this.landmarks = this.landmarks.map((old, index) => {
      const seen = landmarks[index]!;
      const cutoff = RESTING_CUTOFF + (this.gap(old, seen) / JITTER) ** 2;
      const share = 1 - Math.exp(-2 * Math.PI * cutoff * elapsed);
      return [old[0] + (seen[0] - old[0]) * share, old[1] + (seen[1] - old[1]) * share];
    });
    this.extent = extentOf(this.landmarks);
    const { middle } = this.extent;
    this.velocity = [(middle[0] - before[0]) / elapsed, (middle[1] - before[1]) / elapsed];
    this.seenAt = time;
  }

  /** A model answers late, so the face is put where it will have moved to. */
  at(time: number): Face {
    const lead = Math.min(Math.max(time - this.seenAt, 0), MAX_LEAD);
    const [across, down] = [this.velocity[0] * lead, this.velocity[1] * lead];
    const { id, presence } = this;
    return { id, presence, landmarks: this.landmarks.map(([x, y]) => [x + across, y + down]) };
  }

  /** Each axis is measured against the face's own side, so the picture's shape does not matter. */
  private gap(a: Point, b: Point): number {
    const { sides } = this.extent;
    return Math.hypot((a[0] - b[0]) / sides[0], (a[1] - b[1]) / sides[1]);
  }
}
