import type { GraphNode, Picture, Point } from 'framepipe';
import {
  develop,
  histogram,
  linearGradient,
  radialGradient,
  straighten,
  throughMask,
} from 'framepipe/filters';

/** The photo editor's graph. Any photo can be put into it. */
export class Darkroom {
  readonly level = straighten();
  readonly whole = this.level.pipe(develop({ highlights: 0, shadows: 0, clarity: 0 }));
  /** What is done inside the mask. */
  readonly part = this.whole.pipe(develop());
  readonly gradients = {
    linear: this.level.pipe(linearGradient()),
    radial: this.level.pipe(radialGradient()),
  };
  readonly result = this.whole.pipe(throughMask({ bypass: true }));
  readonly counts = this.result.pipe(histogram({ downsamplingFactor: 16 }));
  private readonly divider = this.level.pipe(linearGradient());
  /** The result, with the untouched photo to the left of a line. */
  readonly compared: GraphNode = this.result.pipe(throughMask());

  constructor() {
    this.part.pipe(this.result, 1);
    this.level.pipe(this.compared, 1);
    this.divider.pipe(this.compared, 2);
    this.useMask(undefined, false);
  }

  show(photo: Picture): void {
    photo.pipe(this.level);
  }

  useMask(shape: keyof Darkroom['gradients'] | undefined, invert: boolean): void {
    this.gradients[shape ?? 'linear'].pipe(this.result, 2);
    this.result.set({ bypass: !shape, invert });
  }

  /** Lays both gradients along a drag, which is in the straightened photo's pixels. */
  placeMask(from: Point, to: Point, { width, height }: Picture): void {
    const radians = (Math.abs(this.level.params.angle) * Math.PI) / 180;
    // Straightening crops this much.
    const scale = Math.cos(radians) + Math.sin(radians) * Math.max(width / height, height / width);
    const inUv = ([x, y]: Point): Point => [(x * scale) / width, (y * scale) / height];
    this.gradients.linear.set({ start: inUv(from), end: inUv(to) });
    this.gradients.radial.set({
      center: inUv(from),
      radius: (Math.hypot(to[0] - from[0], to[1] - from[1]) * scale) / width,
    });
  }

  /** Where the line is, from 0 to 1. */
  divideAt(share: number): void {
    this.divider.set({ start: [share, 0], end: [share + 1e-5, 0] });
  }
}
