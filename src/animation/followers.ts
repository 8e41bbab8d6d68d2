import { IterableWeakSet } from '../base/weak-set.js';
import { Renderer, type BaseNode } from '../core/index.js';
import { NodeTimes } from './node-time.js';

/** Something that is told the time at its node before each flush and capture. */
export interface TimeFollower {
  readonly node: BaseNode;
  showAt(time: number, times: NodeTimes): void;
}

let followers: IterableWeakSet<TimeFollower> | undefined;

/** It is held weakly, so its node must hold it. That node may change contexts, or have none yet. */
export function followTime(follower: TimeFollower): void {
  (followers ??= new IterableWeakSet()).add(follower);
  Renderer.animate = animate;
}

export function unfollowTime(follower: TimeFollower): void {
  followers?.delete(follower);
}

function animate(renderer: Renderer, ahead?: boolean): void {
  const times = new NodeTimes(ahead);
  // All are read before any is set, since a change may have the graph described again.
  const due = [...followers!]
    .filter(({ node }) => node.context?.renderer === renderer && !node.disposed)
    .map((follower) => [follower, times.at(follower.node)] as const);
  for (const [follower, time] of due) follower.node.context?.guard(() => follower.showAt(time, times));
}
