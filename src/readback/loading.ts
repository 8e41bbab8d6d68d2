import { postOrder } from '../base/traverse.js';
import { Filter, type BaseNode } from '../core/index.js';

/** The sources whose picture waits for something, such as a font, and what each waits for. */
export const loading = new Map<BaseNode, Promise<void>>();

/** The sources that make no frames while nothing is watching, each with what wakes it and may have to be waited for. */
export const sleepers = new Map<BaseNode, () => Promise<void> | undefined>();

/** A filter that is bypassed reads only its first input. */
export function inputsRead(node: BaseNode): readonly (BaseNode | undefined)[] {
  return node instanceof Filter && node.params.bypass ? node.inputs.slice(0, 1) : node.inputs;
}

/** Nothing, unless a source above the node is still loading. It rejects if that fails. */
export function whenLoaded(node: BaseNode): Promise<void> | undefined {
  const above = loading.size || sleepers.size ? postOrder([node], inputsRead) : [];
  const pending = above.flatMap((each) => loading.get(each) ?? sleepers.get(each)?.() ?? []);
  return pending.length ? Promise.all(pending).then(() => whenLoaded(node)) : undefined;
}
