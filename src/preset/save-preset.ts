import { keyframesOf } from '../animation/animator.js';
import { argumentError, type FramepipeError } from '../base/errors.js';
import { isKeyframes } from '../base/keyframes.js';
import { checkOptions } from '../base/params.js';
import { postOrder } from '../base/traverse.js';
import { BaseNode, checkNode, Filter } from '../core/index.js';
import { kindNamed, kindNameOf, type Entry } from './kinds.js';
import {
  PRESET_VERSION,
  type Preset,
  type PresetAssets,
  type PresetLink,
  type PresetNode,
  type PresetPart,
} from './preset.js';
import { isFactory, isRecord, RECORD } from './read-preset.js';

/** For {@link savePreset}. */
export interface SavePresetOptions {
  /** Names for what a preset cannot hold. One unnamed source is called `input`. Saving stops at any node named here. */
  assets?: PresetAssets;
}

type Names = Map<unknown, string>;

/** All that lies above one or more nodes or mixers, with its settings and wiring. */
export function savePreset(
  outputs: PresetPart | readonly PresetPart[],
  options: SavePresetOptions = {},
): Preset {
  const { assets = {} } = checkOptions('savePreset', { assets: RECORD }, options);
  const ends: BaseNode[] = [outputs].flat();
  for (const end of ends) checkNode(end);
  const names: Names = new Map(Object.entries(assets).map(([name, asset]) => [asset, name]));
  const entries = new Map<BaseNode, Entry>();
  const above = postOrder(ends, (node) => {
    const entry = names.has(node) ? undefined : entryOf(node, names);
    if (entry) entries.set(node, entry);
    const members = entry?.members?.map(({ source, params }) => [source, params]);
    return nodesIn([entry?.inputs, entry?.params, members], names);
  });

  for (const node of above.filter((each) => !entries.has(each) && !names.has(each))) {
    // What feeds such a node is not saved, so it must not be left out unasked. A gift is fed only by its own parts.
    const isFed = !('soundPort' in node) && node.receiver.inputs.length;
    if (isFed || [...names.values()].includes('input')) throw unnamed(node.name);
    names.set(node, 'input');
  }
  const writer = new Writer(names);
  const nodes = above
    .filter((node) => entries.has(node))
    .map((node) => writer.write(node, entries.get(node)!));
  // One that needs nothing newer still opens in the first release.
  return {
    version: writer.isPlain ? 1 : PRESET_VERSION,
    nodes,
    outputs: ends.map((end) => writer.link(end)),
  };
}

function entryOf(node: BaseNode, names: Names): Entry | undefined {
  if (!(node instanceof Filter)) return kindNamed(kindNameOf(node.constructor))?.entryOf(node as never);
  const { name, params, definition, inputs } = node as Filter;
  // Defaults are written too, so that a preset keeps its look if one ever changes.
  const saved = Object.entries<unknown>(params).filter(([key, value]) => {
    const spec = definition.params?.[key];
    if (value === undefined || (key === 'bypass' && !value)) return false;
    if (spec?.type !== 'custom' || names.has(value) || value instanceof BaseNode) return true;
    if (value === spec.default) return false;
    throw unnamed(`The ${key} of ${name}`);
  });
  return { params: { ...Object.fromEntries(saved), ...keyframesOf(node as Filter) }, inputs };
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && Object.getPrototypeOf(value) === Object.prototype;
}

function nodesIn(value: unknown, names: Names): BaseNode[] {
  if (value instanceof BaseNode) return [value];
  const isSearched = !names.has(value) && (Array.isArray(value) || isPlainObject(value));
  return isSearched ? Object.values(value).flatMap((each) => nodesIn(each, names)) : [];
}

/** Turns live values into JSON. */
class Writer {
  /** Whether version 1 can hold all that has been written. */
  isPlain = true;
  private readonly indices = new Map<unknown, number>();

  constructor(private readonly names: Names) {}

  write(node: BaseNode, { params, inputs, members }: Entry): PresetNode {
    const kind = node instanceof Filter ? undefined : kindNameOf(node.constructor);
    const specs = node instanceof Filter ? (node as Filter).definition.params : undefined;
    const json = (values: object): Record<string, unknown> =>
      this.record(values, node.name, (key) => specs?.[key]?.type === 'custom');
    const written = {
      ...(kind ? { kind } : { filter: node.name }),
      ...(params && { params: json(params) }),
      ...(inputs && { inputs: inputs.map((input) => (input ? this.link(input) : null)) }),
      ...(members && {
        [kindNamed(kind)!.list!]: members.map(({ source, params }) => ({
          source: this.link(source),
          params: json(params),
        })),
      }),
    };
    if (kind) this.isPlain = false;
    this.indices.set(node, this.indices.size);
    return written;
  }

  link(value: unknown, thing = (value as Partial<BaseNode>).name ?? 'A source'): PresetLink {
    if (this.names.has(value)) return { asset: this.names.get(value)! };
    if (this.indices.has(value)) return { node: this.indices.get(value)! };
    throw unnamed(thing);
  }

  /** A font's source is always an asset, even if it is a URL, since loading fetches nothing. */
  private record(
    values: object,
    owner: string,
    isLink = (key: string): boolean => key === 'source',
  ): Record<string, unknown> {
    const set = Object.entries(values).filter(([, value]) => value !== undefined);
    return Object.fromEntries(
      set.map(([key, value]: [string, unknown]) => {
        const thing = `The ${key} of ${owner}`;
        if (this.indices.has(value)) this.isPlain = false;
        return [
          key,
          isLink(key) ? this.link(value, thing) : this.value(value, thing, `the ${key} of ${owner}`),
        ];
      }),
    );
  }

  private value(value: unknown, thing: string, owner: string): unknown {
    // JSON has no Infinity, which a corner's radius may be.
    if (value === Infinity) return Number.MAX_VALUE;
    if (Object(value) !== value) return value;
    if (this.names.has(value)) return this.link(value);
    if (Array.isArray(value) || ArrayBuffer.isView(value))
      return Array.from(value as unknown[], (each) => this.value(each, thing, owner));
    this.isPlain = false;
    if (isKeyframes(value)) return value.toJSON();
    if (isFactory(value)) return { filter: value.definition.name };
    return isPlainObject(value) ? this.record(value, owner) : this.link(value, thing);
  }
}

function unnamed(thing: string): FramepipeError {
  return argumentError(`${thing} cannot be written into a preset. Give it a name in { assets }.`);
}
