import { postOrder } from '../base/traverse.js';
import type { BaseNode } from '../core/index.js';
import { inputsRead } from '../readback/loading.js';

/** Whether what a node makes reaches a sink. */
export function isRead(node: BaseNode): boolean {
  const readersOf = (each: BaseNode): BaseNode[] =>
    [...each.readers].filter((reader) => inputsRead(reader).includes(each));
  return postOrder([node], readersOf).some((below) => below !== node && below.isSink);
}

/** Where a node's frames come from: the nodes above it, and each camera's track. */
export function originsOf(node: BaseNode): unknown[] {
  return postOrder([node], ({ inputs }) => inputs).flatMap((above) =>
    'track' in above ? [above, above.track] : [above],
  );
}
