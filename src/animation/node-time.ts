// What time it is at a node, for whatever changes with time but makes no frames of its own.
import { argumentError, show } from '../base/errors.js';
import { postOrder } from '../base/traverse.js';
import { checkNode, versionOf, type BaseNode, type GraphNode } from '../core/index.js';
import type { Freezable } from '../readback/snapshot.js';

interface Frame {
  readonly frameAt: number;
  readonly time: number;
}

const NO_FRAME: Frame = { frameAt: 0, time: 0 };

const pinned = new WeakMap<BaseNode, { readonly time: number }>();

/**
 * Says what time it is at a node and all above it, whatever their frames' own times, as a timeline does for a clip's
 * layer. The nearest pin below a node counts. Call it before the flush, and with no time to undo it.
 */
export function pinTime(node: BaseNode, time: number | undefined): void {
  if (pinned.get(node)?.time !== time) pin(node, time === undefined ? undefined : { time });
}

/**
 * Has the keyframes of `node`, and of all above it, follow one clock: a movie, a `Clock` or anything else with a `time`
 * in seconds. It is read at each flush and capture. With no clock they follow their own frames again.
 */
export function setKeyframeClock(node: GraphNode, clock?: { readonly time: number }): void {
  checkNode(node);
  if (clock !== undefined && !Number.isFinite(clock?.time))
    throw argumentError(`${show(clock)} has no time. Pass a movie, a Clock or { time } in seconds.`);
  pin(node, clock);
}

function pin(node: BaseNode, clock?: { readonly time: number }): void {
  if (clock) pinned.set(node, clock);
  else pinned.delete(node);
  node.context?.renderer.schedule();
}

/** The graph's times at one moment. Each node is looked at once, however many ask. */
export class NodeTimes {
  private readonly frames = new Map<BaseNode | undefined, Frame>([[undefined, NO_FRAME]]);

  /** With `ahead`, a frame that has yet to be uploaded counts, as it does in a capture. */
  constructor(private readonly ahead = false) {}

  /** That of the node's newest source frame. A still has the time of the nearest picture that it is a part of. */
  at(node: BaseNode): number {
    const below = new Set([node]);
    for (const each of below) {
      if (pinned.has(each)) return pinned.get(each)!.time;
      for (const reader of each.readers) below.add(reader);
    }
    for (const each of below) {
      const time = this.ofFrame(each);
      if (time !== undefined) return time;
    }
    return 0;
  }

  /** That of the node's newest source frame, whatever is pinned. A still has none. */
  ofFrame(node: BaseNode): number | undefined {
    const { frameAt, time } = this.frameOf(node);
    return frameAt ? time : undefined;
  }

  private frameOf(node: BaseNode): Frame {
    const { frames } = this;
    const unknown = (nodes: readonly (BaseNode | undefined)[]): BaseNode[] =>
      nodes.filter((each): each is BaseNode => !frames.has(each));
    // Through nodes, not recipes: a layer that is hidden or out of view has none, and must still come back in time.
    for (const each of postOrder(unknown([node]), ({ inputs }) => unknown(inputs))) {
      const pending = this.ahead ? (each as Partial<Freezable>).pendingTime : undefined;
      let newest = pending === undefined ? NO_FRAME : { frameAt: Infinity, time: pending };
      const consider = (frame: Frame): void => void (frame.frameAt > newest.frameAt && (newest = frame));
      for (const input of each.inputs) consider(frames.get(input)!);
      for (const recipe of each.ownRecipes()) consider(versionOf(recipe));
      frames.set(each, newest);
    }
    return frames.get(node)!;
  }
}
