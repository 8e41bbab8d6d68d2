import type { Context } from './context.js';
import { FramepipeError } from '../../base/errors.js';
import type { Device } from '../gpu/device.js';
import type { Framebuffer } from '../gpu/framebuffer-cache.js';
import { storedIn } from '../recipe/draw.js';
import type { Content, Recipe } from '../recipe/recipe.js';

/** A target's view of a framebuffer. It has a count of its own, so no mistake here can upset the engine's. */
export class BorrowedFramebuffer {
  readonly width: number;
  readonly height: number;
  private readonly device: Device;
  private retained = 0;
  private lent = true;

  private constructor(
    readonly context: Context,
    private readonly held: Framebuffer,
    private readonly content: Content,
  ) {
    [this.width, this.height] = held.texture.size;
    this.device = context.gpu.device;
  }

  /** @internal */
  static lend(
    context: Context,
    held: Framebuffer,
    content: Content,
    use: (lent: BorrowedFramebuffer) => void,
  ): void {
    const borrowed = new BorrowedFramebuffer(context, held, content);
    try {
      use(borrowed);
    } finally {
      borrowed.lent = false;
    }
  }

  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  /** For drawing with `context.gl`. Read from it, and leave it as it is. */
  get texture(): WebGLTexture {
    return this.checked().texture.handle;
  }

  /** Keeps the pixels until the matching `release()`. */
  retain(): this {
    this.checked().retain();
    this.retained++;
    return this;
  }

  /** Undoes one `retain()`. */
  release(): void {
    if (!this.retained) {
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        'This framebuffer is not retained. Call release() once for each retain().',
      );
    }
    this.retained--;
    this.held.release();
  }

  /** @internal */
  toRecipe(): Recipe {
    return storedIn(this.checked(), 'framebuffer', this.content);
  }

  private checked(): Framebuffer {
    this.device.checkAlive();
    if (this.lent || this.retained) return this.held;
    throw new FramepipeError(
      'DISPOSED',
      'This framebuffer went back to the cache. Call retain() in receive() to keep it.',
    );
  }
}
