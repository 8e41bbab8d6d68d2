import { FramepipeError } from '../base/errors.js';
import type { BaseNode, Description, Recipe, Snapshot } from '../core/index.js';
import { postOrder } from '../base/traverse.js';

/**
 * A node as a capture sees it: at full size, with the newest frame pushed even if that has not landed.
 * With no snapshot, as displays see it.
 */
export function describeStill(node: BaseNode, snapshot?: Snapshot): Description & { image: Recipe } {
  const above = postOrder([node], ({ inputs }) => inputs);
  const descriptions = new Map<BaseNode | undefined, Description>();
  const afresh = snapshot && above.some((each) => each.needsSnapshot);
  for (const each of above) {
    const inputs = each.inputs.map((input) => descriptions.get(input));
    descriptions.set(each, afresh ? each.describeFrom(inputs, snapshot) : each.resolve());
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
