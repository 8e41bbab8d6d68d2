import { sameNumbers, type Size } from '../../base/geometry.js';
import type { Framebuffer, FramebufferCache } from '../gpu/framebuffer-cache.js';
import { stored } from './draw.js';
import type { Content, Stored, TextureProvider } from './recipe.js';
import { Version } from './version.js';

/** What an image looked like some source frames ago. */
export class HistoryBuffer implements TextureProvider {
  readonly version = new Version();
  readonly origin = this;
  /** Newest first. */
  private readonly past: Framebuffer[] = [];
  private depth = 1;
  private current?: Framebuffer;
  private frameAt = 0;
  private recalled?: Stored;

  constructor(private readonly onAdvance?: () => void) {}

  /** Undefined until a second frame has come. */
  get size(): Size | undefined {
    return this.past[0]?.texture.size;
  }

  /** How far back the past goes. */
  get frames(): number {
    return this.past.length;
  }

  /** The past image, stretched if need be. It is transparent black while there is none. */
  recall(size: Size, fullSize: Size, content: Content, framesAgo = 1): Stored {
    const { recalled } = this;
    if (recalled?.content === content && sameNumbers(recalled.size, size) && framesAgo === this.depth)
      return recalled;
    this.depth = framesAgo;
    return (this.recalled = stored({ name: 'history', size, fullSize, content, provider: this }));
  }

  fetch(_: Stored, cache: FramebufferCache): Framebuffer {
    return this.past[this.depth - 1]?.retain() ?? cache.upload([1, 1], 'rgba8', { data: new Uint8Array(4) });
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
    this.past.unshift(this.current);
    this.current = undefined;
    this.keepOnly(this.depth);
    return true;
  }

  clear(): void {
    this.current?.release();
    this.current = undefined;
    if (this.frames) this.keepOnly(0);
  }

  private keepOnly(frames: number): void {
    for (const framebuffer of this.past.splice(frames)) framebuffer.release();
    this.version.touch();
    this.onAdvance?.();
  }
}
