import { FramepipeError } from '../base/errors.js';
import { postOrder } from '../base/traverse.js';
import { Renderer, type BaseNode, type Description, type Framebuffer, type Recipe } from '../core/index.js';

/** A source whose picture a capture may see otherwise than displays do. */
export interface Freezable {
  /** Whether it does at the moment: the picture is previewed reduced, or the newest frame is not uploaded yet. */
  readonly needsSnapshot: boolean;
  /** The time of a frame that is not uploaded yet. */
  readonly pendingTime?: number;
  /** Describes its newest frame at full size, and has `snapshot` hold what that needs. */
  freeze(snapshot: Snapshot): Description;
}

/** Holds the sources' frames as they were when a capture was asked for, and waits for those still on their way. */
export class Snapshot {
  private readonly held: Framebuffer[] = [];
  private waiting = 0;
  private onReady?: (error?: FramepipeError) => void;
  private ended = false;

  /** A node at full size, with the newest frame of each source. With `preview`, as displays see it. */
  describe(node: BaseNode, preview = false): Description & { image: Recipe } {
    const above: (BaseNode & Partial<Freezable>)[] = postOrder([node], ({ inputs }) => inputs);
    const descriptions = new Map<BaseNode | undefined, Description>();
    const afresh = !preview && above.some((each) => each.needsSnapshot);
    if (afresh) Renderer.animate?.(node.context!.renderer, true);
    for (const each of above) {
      const inputs = each.inputs.map((input) => descriptions.get(input));
      descriptions.set(each, afresh ? (each.freeze?.(this) ?? each.describeFrom(inputs)) : each.resolve());
    }
    const { image, error, ...rest } = descriptions.get(node)!;
    if (image) return { ...rest, image };
    if (error) throw error;

    const { name, inputs } = above.find((each) => !descriptions.get(each)!.image)!;
    const problem = inputs.length
      ? `Nothing feeds input ${inputs.indexOf(undefined)} of ${name}. Pipe a source into it.`
      : `${name} has no frame yet. Give it one first.`;
    throw new FramepipeError('NO_FRAME', problem);
  }

  hold(framebuffers: readonly Framebuffer[]): void {
    if (!this.ended) for (const framebuffer of framebuffers) this.held.push(framebuffer.retain());
  }

  /** Returns the function to call when a frame has been uploaded, or has failed. */
  expect(): (error?: FramepipeError) => void {
    this.waiting++;
    return (error) => {
      if (--this.waiting === 0 || error) this.end(error);
    };
  }

  /** Calls `use` as the last frame arrives, before a later one can, and then lets go of them all. */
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
