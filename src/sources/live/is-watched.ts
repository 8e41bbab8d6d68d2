import { isHidden } from '../../base/tasks.js';
import { postOrder } from '../../base/traverse.js';
import type { BaseNode } from '../../core/index.js';

/** Whether a node's frames reach a target, or a display that is on show. */
export function isWatched(node: BaseNode): boolean {
  const isOnShow = (output: object): boolean => !(output as { dormant?: boolean }).dormant && !isHidden();
  return postOrder([node], ({ activeReaders }) => activeReaders).some(
    (below) =>
      below.isSink && below.resolve().outputs?.some((output) => output.kind !== 'canvas' || isOnShow(output)),
  );
}
