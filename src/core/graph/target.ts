import type { Context } from './context.js';
import { FramepipeError, show } from '../../base/errors.js';
import { drawn } from '../recipe/draw.js';
import type { Recipe } from '../recipe/recipe.js';
import type { TargetOutput } from '../render/output.js';
import { BorrowedFramebuffer } from './borrowed-framebuffer.js';
import { BaseNode, type Description, type Inputs } from './base-node.js';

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

const adapters = new WeakMap<Target, TargetAdapter>();

export function adapterFor(target: Target): BaseNode {
  if (typeof (target as Partial<Target> | undefined)?.receive !== 'function') {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `${show(target)} is not a target. Pass a node, such as sepia() with its brackets, or an object with receive().`,
    );
  }
  if (!adapters.has(target)) adapters.set(target, new TargetAdapter(target));
  return adapters.get(target)!;
}

class TargetAdapter extends BaseNode {
  /** Reused, so that a change to one input does not deliver the others again. */
  private readonly made: ({ image: Recipe; output: TargetOutput } | undefined)[] = [];

  constructor(private readonly target: Target) {
    super('Target', target.inputCount ?? 1);
  }

  override get isSink(): boolean {
    return true;
  }

  override disconnect(source: BaseNode): void {
    super.disconnect(source);
    this.forgetAllBut(this.inputs);
  }

  protected describe(inputs: Inputs): Description {
    this.forgetAllBut(inputs);
    return {
      outputs: inputs.flatMap((image, input) => (image ? [this.outputFor(image, input, this.context!)] : [])),
    };
  }

  /** An output leads to every source above it, which may have been disposed since. */
  private forgetAllBut(fed: readonly unknown[]): void {
    fed.forEach((feed, input) => feed || (this.made[input] = undefined));
  }

  private outputFor(image: Recipe, input: number, context: Context): TargetOutput {
    const made = this.made[input];
    if (made?.image === image) return made.output;
    const output: TargetOutput = {
      kind: 'target',
      recipe: drawn(image),
      everyFrame: !this.target.skipsFrames,
      receive: (held, time) => {
        // An earlier target may have disconnected this one.
        if (!this.inputs[input]) return;
        BorrowedFramebuffer.lend(context, held, image.content, (framebuffer) =>
          this.target.receive({ framebuffer, time, input }),
        );
      },
    };
    this.made[input] = { image, output };
    return output;
  }
}
