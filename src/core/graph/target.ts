import { argumentError, FramepipeError, show } from '../../base/errors.js';
import type { Device } from '../gpu/device.js';
import type { Framebuffer } from '../gpu/framebuffer-cache.js';
import { drawn, storedIn } from '../recipe/draw.js';
import type { Content, Recipe } from '../recipe/recipe.js';
import type { TargetOutput } from '../render/output.js';
import { BaseNode, type Description, type Inputs } from './base-node.js';
import type { Context } from './context.js';

/** What a {@link Target} receives. */
export interface TargetFrame {
  /** Premultiplied, top row first. Valid until `receive` returns, unless retained. */
  readonly framebuffer: BorrowedFramebuffer;
  /** The time of the newest source frame in it, in seconds. */
  readonly time: number;
  /** Which of the target's inputs it came to. */
  readonly input: number;
}

/** Implement this to receive frames, and pass it to `pipe` or `addTarget`. */
export interface Target {
  /** Default 1. Each input receives its frames without waiting for the others. */
  readonly inputCount?: number;
  /** By default every pushed frame is received. With this, only the newest of those pushed between flushes. */
  readonly skipsFrames?: boolean;
  /**
   * Called for each frame, and again with the same `time` when only a parameter changed. It runs after the flush
   * has drawn, so it may change the graph.
   */
  receive(frame: TargetFrame): void;
}

/** A target's handle on a framebuffer. It has a count of its own, so no mistake here can upset the engine's. */
export class BorrowedFramebuffer {
  readonly width: number;
  readonly height: number;
  /** @internal */
  isLent = true;
  private readonly device: Device;
  private retained = 0;

  /** @internal */
  constructor(
    readonly context: Context,
    private readonly held: Framebuffer,
    private readonly content: Content,
  ) {
    [this.width, this.height] = held.texture.size;
    this.device = context.gpu.device;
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
    if (!this.retained)
      throw argumentError('This framebuffer is not retained. Call release() once for each retain().');
    this.retained--;
    this.held.release();
  }

  /** @internal */
  toRecipe(): Recipe {
    return storedIn(this.checked(), 'framebuffer', this.content);
  }

  private checked(): Framebuffer {
    this.device.checkAlive();
    if (this.isLent || this.retained) return this.held;
    throw new FramepipeError(
      'DISPOSED',
      'This framebuffer went back to the cache. Call retain() in receive() to keep it.',
    );
  }
}

const adapters = new WeakMap<Target, TargetAdapter>();

export function adapterFor(target: Target): BaseNode {
  if (typeof (target as Partial<Target> | undefined)?.receive !== 'function') {
    throw argumentError(
      `${show(target)} is not a target. Pass a node, such as sepia() with its brackets, or an object with receive().`,
    );
  }
  if (!adapters.has(target)) adapters.set(target, new TargetAdapter(target));
  return adapters.get(target)!;
}

class TargetAdapter extends BaseNode {
  /** For each input. Reused, so that a change to one does not deliver the others again. */
  private readonly made: (WeakMap<Recipe, TargetOutput> | undefined)[] = [];

  constructor(private readonly target: Target) {
    super('Target', target.inputCount ?? 1);
  }

  override get isSink(): boolean {
    return true;
  }

  override disconnect(source: BaseNode): void {
    this.inputs.forEach((input, index) => input === source && (this.made[index] = undefined));
    super.disconnect(source);
  }

  protected describe(inputs: Inputs): Description {
    return { outputs: inputs.flatMap((image, input) => (image ? [this.outputFor(image, input)] : [])) };
  }

  private outputFor(image: Recipe, input: number): TargetOutput {
    const receive = (held: Framebuffer, time: number): void => {
      // An earlier target may have disconnected this one.
      if (!this.inputs[input]) return;
      const framebuffer = new BorrowedFramebuffer(this.context!, held, image.content);
      try {
        this.target.receive({ framebuffer, time, input });
      } finally {
        framebuffer.isLent = false;
      }
    };
    const everyFrame = !this.target.skipsFrames;
    const known = this.made[input]?.get(image);
    const output = known ?? { kind: 'target', recipe: drawn(image), everyFrame, receive };
    this.made[input] = new WeakMap([[image, output]]);
    return output;
  }
}
