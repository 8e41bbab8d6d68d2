import type { FramepipeError } from '../../base/errors.js';
import type { Framebuffer } from '../gpu/framebuffer.js';

/** Holds the sources' frames as they were when a capture was asked for, and waits for those still landing. */
export class Snapshot {
  private readonly held: Framebuffer[] = [];
  private waiting = 0;
  private onReady?: (error?: FramepipeError) => void;
  private ended = false;

  hold(framebuffers: readonly Framebuffer[]): void {
    if (!this.ended) for (const framebuffer of framebuffers) this.held.push(framebuffer.retain());
  }

  /** Returns the function to call when the frame has landed, or has failed to. */
  expect(): (error?: FramepipeError) => void {
    this.waiting++;
    return (error) => {
      if (--this.waiting === 0 || error) this.end(error);
    };
  }

  /** Calls `use` as the last frame lands, before a later one can, and then lets go of them all. */
  whenReady<T>(use: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.onReady = (error) => (error ? reject(error) : resolve(use()));
      if (!this.waiting) this.end();
    });
  }

  end(error?: FramepipeError): void {
    if (this.ended) return;
    this.ended = true;
    this.onReady?.(error);
    for (const framebuffer of this.held) framebuffer.release();
  }
}
