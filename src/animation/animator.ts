import type { ErrorCode } from '../base/errors.js';
import { sameNumbers } from '../base/geometry.js';
import { isKeyframes, type Animator, type Keyframes, type KeyframeValue } from '../base/keyframes.js';
import type { ParamSpecs } from '../base/params.js';
import type { BaseNode } from '../core/index.js';
import { followTime, unfollowTime, type TimeFollower } from './followers.js';

/** A filter or a layer. */
interface AnimatedNode extends BaseNode {
  readonly params: Readonly<Record<string, unknown>>;
  set(changes: object): unknown;
}

/** It calls the node's own `set`, once a frame, and only with what has changed. */
export class NodeAnimator implements Animator, TimeFollower {
  node!: AnimatedNode;
  readonly curves = new Map<string, Keyframes>();
  private specs: ParamSpecs = {};
  private time = 0;
  /** What it is passing to `set`, which must not end the keyframes as a caller's numbers do. */
  private own?: object;

  evaluate(owner: string, specs: ParamSpecs, changes: object, code?: ErrorCode): object {
    if (changes === this.own || Object(changes) !== changes) return changes;
    this.specs = specs;
    const entries = Object.entries(changes).map(([name, value]: [string, unknown]) => {
      if (!isKeyframes(value) || !Object.hasOwn(specs, name)) return [name, value] as const;
      value.checkFor(owner, name, specs[name]!, code);
      return [name, value.valueAt(this.time, specs[name]!)] as const;
    });
    return Object.fromEntries(entries);
  }

  follow(node: object, changes: object): void {
    if (changes === this.own) return;
    this.node = node as AnimatedNode;
    for (const [name, value] of Object.entries(changes)) {
      if (isKeyframes(value)) this.curves.set(name, value);
      else this.curves.delete(name);
    }
    if (this.curves.size) followTime(this);
    else unfollowTime(this);
  }

  showAt(time: number): void {
    if (time === this.time) return;
    this.time = time;
    let changes: Record<string, KeyframeValue> | undefined;
    for (const [name, curve] of this.curves) {
      const value = curve.valueAt(time, this.specs[name]!);
      if (!isSame(value, this.node.params[name] as KeyframeValue)) (changes ??= {})[name] = value;
    }
    if (changes) this.node.set((this.own = changes));
  }
}

function isSame(a: KeyframeValue, b: KeyframeValue): boolean {
  return typeof a === 'number' ? a === b : sameNumbers(a, b as readonly number[]);
}

/** The keyframes of a filter, a layer or a channel, by parameter. */
export function keyframesOf(owner: { readonly params: object }): Record<string, Keyframes> {
  const { animator } = Object(owner) as { animator?: Pick<NodeAnimator, 'curves'> };
  // A channel keeps its keyframes in `params`, and a node only their present values.
  const held = Object.entries(Object(owner?.params) as object).filter(([, value]) => isKeyframes(value));
  return Object.fromEntries(animator?.curves ?? held);
}
