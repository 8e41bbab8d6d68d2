import { adapterFor, type Target } from './target.js';
import { BaseNode } from './base-node.js';

/** What can be piped into: a target, or any node but a source that takes no input. */
export type Receiver = (GraphNode & { readonly takesInput?: true }) | Target;

function receiverOf(target: GraphNode | Target): BaseNode {
  return target instanceof BaseNode ? target.receiver : adapterFor(target);
}

/** A source, filter or display. */
export abstract class GraphNode<Events = unknown> extends BaseNode<Events> {
  /**
   * Sends this node's frames to an input of `target`, in place of whatever fed that input.
   * `input` defaults to the first free one, or to 0 if there is only one.
   */
  addTarget(target: Receiver, input?: number): this {
    this.checkUsable();
    receiverOf(target).connect(this, input);
    return this;
  }

  /** The same as `addTarget`, but returns the target, so that chains read from left to right. */
  pipe<T extends Receiver>(target: T, input?: number): T {
    this.addTarget(target, input);
    return target;
  }

  /** Undoes `addTarget` or `pipe`. */
  removeTarget(target: GraphNode | Target): this {
    receiverOf(target).disconnect(this);
    return this;
  }
}
