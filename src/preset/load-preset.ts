import { FramepipeError, show } from '../base/errors.js';
import { GraphNode, type Filter, type FilterFactory, type SourceOptions } from '../core/index.js';
import type { Preset, PresetAssets, PresetLink, PresetNode } from './preset.js';
import { invalidPreset, isRecord, readPreset } from './read-preset.js';

/** One filter may have a thousand, so the number of nodes alone does not bound the work. */
const MAX_STAGES = 20_000;

/** For {@link loadPreset}. */
export interface LoadPresetOptions extends SourceOptions {
  /** The only filters that the preset may use: a list of factories, or a module of them. */
  filters: readonly unknown[] | Readonly<Record<string, unknown>>;
  /** What the preset names, under the names that it was saved with. */
  assets?: PresetAssets;
}

/** What {@link loadPreset} gives. */
export interface LoadedPreset {
  /** The first of `outputs`. */
  readonly output: GraphNode;
  /** What the preset was saved from, in order. */
  readonly outputs: readonly GraphNode[];
  /** In the preset's order. They are ordinary filters. */
  readonly nodes: readonly Filter[];
  /** Disposes the filters, and leaves the assets alone. */
  dispose(): void;
}

/** Makes a preset's filters and wires them to its assets. If it throws, nothing has changed. */
export function loadPreset(source: Preset | string, options: LoadPresetOptions): LoadedPreset {
  const preset = readPreset(source);
  const { filters = [], assets = {}, context } = Object(options) as Partial<LoadPresetOptions>;
  const factories = new Map(
    Object.values(filters)
      .filter(isFactory)
      .map((factory) => [factory.definition.name, factory]),
  );
  const nodes: Filter[] = [];
  let stages = 0;
  const dispose = (): void => [...nodes].reverse().forEach((node) => node.dispose());

  function assetOf(field: string, name: unknown): unknown {
    if (typeof name === 'string' && Object.hasOwn(assets, name)) return assets[name];
    throw invalidPreset(field, `needs the asset ${show(name)}. Pass it in { assets }.`);
  }

  function nodeOf(field: string, link: PresetLink): GraphNode {
    const node = 'node' in link ? nodes[link.node] : assetOf(field, link.asset);
    if (node instanceof GraphNode) return node as GraphNode;
    throw invalidPreset(field, `needs a node, but its asset is ${show(node)}. Pass a source or a filter.`);
  }

  function add({ filter: name, params = {}, inputs = [] }: PresetNode, field: string): void {
    const factory = factories.get(name);
    if (!factory)
      throw invalidPreset(`${field}.filter`, `is ${show(name)}. Pass that filter in { filters }.`);
    const values = Object.entries(params).map(
      ([key, value]) =>
        [key, isRecord(value) ? assetOf(`${field}.params.${key}`, value.asset) : value] as const,
    );
    // A generator joins the context of the assets, so that it can be blended with them.
    const { definition } = factory;
    const home =
      inputs.length && !('build' in definition && definition.inputCount === 0)
        ? undefined
        : (context ?? Object.values(assets).find((asset) => asset instanceof GraphNode)?.context);
    const filter = factory({ context: home });
    nodes.push(filter);
    blame(`${field}.params`, () => filter.set(Object.fromEntries(values) as Filter['params']));
    inputs.forEach((link, input) => {
      const where = `${field}.inputs[${input}]`;
      if (link) blame(where, () => nodeOf(where, link).pipe(filter, input));
    });
    // Some parameters can be judged only against the input's size.
    blame(`${field}.params`, () => filter.set({}));
    stages += filter.ownRecipes().length;
    if (stages > MAX_STAGES) {
      throw new FramepipeError(
        'TOO_LARGE',
        `The preset's filters have over ${MAX_STAGES} stages by ${field}. Use fewer filters or iterations.`,
      );
    }
  }

  try {
    preset.nodes.forEach((node, index) => add(node, `nodes[${index}]`));
    const outputs = preset.outputs.map((link, index) => nodeOf(`outputs[${index}]`, link));
    return { output: outputs[0]!, outputs, nodes, dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

function isFactory(value: unknown): value is FilterFactory {
  return typeof value === 'function' && 'definition' in value;
}

/** Puts the field at fault in front of the engine's own complaint. */
function blame(field: string, action: () => unknown): void {
  try {
    action();
  } catch (error) {
    const isAboutValues =
      error instanceof FramepipeError && /^INVALID_(PARAMETER|ARGUMENT)$/.test(error.code);
    throw isAboutValues ? invalidPreset(field, `is refused: ${error.message}`) : error;
  }
}
