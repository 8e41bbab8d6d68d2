import { sameNumbers, wholeRect, type Size } from '../geometry.js';
import type { Framebuffer } from '../gpu/framebuffer.js';
import { stored } from './draw.js';
import type { Content, Stored } from './recipe.js';
import { Stamp } from './stamp.js';

/** What an image looked like one source frame ago. */
export class Memory {
  private previous?: Framebuffer;
  private current?: Framebuffer;
  private frameAt = 0;
  private recalled?: Stored;
  private readonly stamp = new Stamp();

  constructor(private readonly onAdvance?: () => void) {}

  /** Undefined until a second frame has come. */
  get size(): Size | undefined {
    return this.previous?.texture.size;
  }

  /** The past image, stretched if need be. It is transparent black while there is none. */
  recall(size: Size, fullSize: Size, content: Content): Stored {
    const { recalled } = this;
    if (recalled?.content === content && sameNumbers(recalled.size, size)) return recalled;
    return (this.recalled = stored({
      name: 'history',
      size,
      fullSize,
      content,
      stamp: this.stamp,
      origin: this,
      fetch: (cache) => ({
        framebuffer: this.previous?.retain() ?? cache.upload([1, 1], 'rgba8', { data: new Uint8Array(4) }),
        area: wholeRect(size),
      }),
    }));
  }

  /** Recording again before the next source frame replaces the record, so sliders leave no trail. */
  record(framebuffer: Framebuffer): void {
    this.current?.release();
    this.current = framebuffer.retain();
  }

  /** Turns the record into the past if `frameAt` is a new source frame. Returns whether it did. */
  advance(frameAt: number): boolean {
    if (frameAt <= this.frameAt) return false;
    this.frameAt = frameAt;
    if (!this.current) return false;
    this.replacePrevious(this.current);
    this.current = undefined;
    return true;
  }

  clear(): void {
    this.current?.release();
    this.current = undefined;
    if (this.previous) this.replacePrevious(undefined);
  }

  private replacePrevious(framebuffer: Framebuffer | undefined): void {
    this.previous?.release();
    this.previous = framebuffer;
    this.stamp.touch();
    this.onAdvance?.();
  }
}
