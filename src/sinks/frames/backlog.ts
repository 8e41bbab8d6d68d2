import type { Size } from '../../base/geometry.js';

/** Two seconds of 1080p at 30 frames a second, which rides out a stall of the GPU or of an encoder. */
const MAX_PIXELS_WAITING = 2 ** 27;

/** Frames on their way out of the graph. It hands them on one at a time, in the order in which they came. */
export class Backlog {
  private last: Promise<unknown> = Promise.resolve();
  private pixels = 0;

  /** A live source cannot be made to wait, so its frames are dropped while this holds. */
  get isFull(): boolean {
    return this.pixels >= MAX_PIXELS_WAITING;
  }

  /** One frame's failure does not stop those after it. */
  add<Frame>(
    [width, height]: Size,
    reading: Promise<Frame>,
    use: (frame: Frame) => unknown,
  ): Promise<unknown> {
    this.pixels += width * height;
    const used = Promise.allSettled([reading, this.last])
      .then(() => reading)
      .then(use)
      .finally(() => (this.pixels -= width * height));
    this.last = Promise.allSettled([used]).then(() => undefined);
    return used;
  }

  /** Resolves when all that was added so far has been used or has failed. */
  async drained(): Promise<void> {
    await this.last;
  }
}
