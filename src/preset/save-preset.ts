import { FramepipeError } from '../base/errors.js';
import { checkNode, Filter, type BaseNode, type GraphNode } from '../core/index.js';
import { postOrder } from '../base/traverse.js';
import {
  PRESET_VERSION,
  type Preset,
  type PresetAssets,
  type PresetLink,
  type PresetNode,
} from './preset.js';

/** For {@link savePreset}. */
export interface SavePresetOptions {
  /** Names for what is not a filter. One unnamed source is called `input`. Saving stops at any node named here. */
  assets?: PresetAssets;
}

/** The filters above one or more nodes, with their parameters and wiring. */
export function savePreset(
  outputs: GraphNode | readonly GraphNode[],
  { assets = {} }: SavePresetOptions = {},
): Preset {
  const ends = [outputs].flat();
  for (const end of ends) checkNode(end);
  const names = new Map(Object.entries(assets).map(([name, asset]) => [asset, name]));
  const isSaved = (node: unknown): node is Filter => node instanceof Filter && !names.has(node);
  const above = postOrder<BaseNode>(ends, (node) => (isSaved(node) ? node.inputs : []));

  for (const node of above.filter((each) => !isSaved(each) && !names.has(each))) {
    // What feeds such a node is not saved, so it must not be left out unasked.
    if (node.receiver.inputs.length || [...names.values()].includes('input')) throw unnamed(node.name);
    names.set(node, 'input');
  }
  const filters = above.filter(isSaved);
  const indices = new Map<BaseNode, number>(filters.map((filter, index) => [filter, index]));
  const link = (node: BaseNode): PresetLink =>
    indices.has(node) ? { node: indices.get(node)! } : { asset: names.get(node)! };

  const nodes = filters.map((filter): PresetNode => {
    const inputs = filter.inputs.map((input) => (input ? link(input) : null));
    return { filter: filter.name, params: paramsOf(filter, names), inputs };
  });
  return { version: PRESET_VERSION, nodes, outputs: ends.map(link) };
}

/** Defaults are written too, so that a preset keeps its look if one ever changes. */
function paramsOf(
  { name, params, definition }: Filter,
  names: ReadonlyMap<unknown, string>,
): Record<string, unknown> {
  const entries = Object.entries<unknown>(params).flatMap(([key, value]) => {
    const spec = definition.params?.[key];
    if (value === undefined || (key === 'bypass' && !value)) return [];
    if (spec?.type !== 'custom') return [[key, value] as const];
    if (names.has(value)) return [[key, { asset: names.get(value) }] as const];
    if (value === spec.default) return [];
    throw unnamed(`The ${key} of ${name}`);
  });
  return Object.fromEntries(entries);
}

function unnamed(thing: string): FramepipeError {
  return new FramepipeError(
    'INVALID_ARGUMENT',
    `${thing} cannot be written into a preset. Give it a name in { assets }.`,
  );
}
