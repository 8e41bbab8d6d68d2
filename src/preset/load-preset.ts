import { keyframes } from '../animation/keyframes.js';
import { FramepipeError, show } from '../base/errors.js';
import type { Keyframe } from '../base/keyframes.js';
import { checkOptions, optional } from '../base/params.js';
import {
  BaseNode,
  Filter,
  GraphNode,
  type Context,
  type FilterFactory,
  type SourceOptions,
} from '../core/index.js';
import { kindNamed, kindNameOf, type KindClass } from './kinds.js';
import type { Preset, PresetAssets, PresetLink, PresetNode, PresetPart } from './preset.js';
import { checkLink, invalidPreset, isFactory, isRecord, readPreset, RECORD } from './read-preset.js';

/** One filter may have a thousand, so the number of nodes alone does not bound the work. */
const MAX_STAGES = 20_000;
/** No setting lies deeper than this. */
const MAX_DEPTH = 6;

/** A list, or a module. What is of no use in it is passed over. */
type Collection = readonly unknown[] | Readonly<Record<string, unknown>>;

/** For {@link loadPreset}. */
export interface LoadPresetOptions extends SourceOptions {
  /** The only filters that the preset may use: a list of factories, or a module of them. */
  filters?: readonly unknown[] | Readonly<Record<string, unknown>>;
  /** The only other kinds that it may use, such as `[Scene, TextSource]`: a list of classes, or a module of them. */
  kinds?: readonly unknown[] | Readonly<Record<string, unknown>>;
  /** What the preset names, under the names that it was saved with. */
  assets?: PresetAssets;
}

/** What {@link loadPreset} gives. */
export interface LoadedPreset<Output = GraphNode> {
  /** The first of `outputs`. */
  readonly output: Output;
  /** What the preset was saved from, in order. */
  readonly outputs: readonly Output[];
  /** Its filters, in the preset's order. They are ordinary filters. */
  readonly nodes: readonly Filter[];
  /** All that it made, filters included, in the preset's order. */
  readonly parts: readonly PresetPart[];
  /** Disposes its parts, and leaves the assets alone. */
  dispose(): void;
}

const isObject = (value: unknown): value is Collection => Object(value) === value;

const OPTIONS = {
  filters: /* @__PURE__ */ optional('a list of filters, or a module of them', isObject),
  kinds: /* @__PURE__ */ optional('a list of classes, or a module of them', isObject),
  assets: RECORD,
  context: /* @__PURE__ */ optional('a context', (value): value is Context => isObject(value)),
};

/**
 * Makes a preset's parts and wires them to its assets. If it throws, nothing has changed. `Output` says what it was
 * saved from, such as a `Timeline`, and is not checked.
 */
export function loadPreset<Output extends PresetPart = GraphNode>(
  source: Preset | string,
  options: LoadPresetOptions = {},
): LoadedPreset<Output> {
  const loader = new Loader(checkOptions('loadPreset', OPTIONS, options));
  const preset = readPreset(source);
  const parts = loader.parts as PresetPart[];
  const dispose = (): void => [...parts].reverse().forEach((part) => part.dispose());
  try {
    preset.nodes.forEach((node, index) => loader.add(node, `nodes[${index}]`));
    const outputs = preset.outputs.map(
      (link, index) => loader.nodeOf(`outputs[${index}]`, link, BaseNode) as Output,
    );
    const nodes = parts.filter((part): part is Filter => part instanceof Filter);
    return { output: outputs[0]!, outputs, nodes, parts, dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

class Loader {
  readonly parts: BaseNode[] = [];
  private readonly factories: Map<unknown, FilterFactory>;
  private readonly kinds: Map<unknown, unknown>;
  private readonly assets: PresetAssets;
  /** What has no input joins the context of the assets, so that it can be blended with them. */
  private readonly context?: Context;
  private stages = 0;

  constructor({ filters = [], kinds = [], assets = {}, context }: LoadPresetOptions) {
    this.factories = new Map(
      Object.values(filters)
        .filter(isFactory)
        .map((factory) => [factory.definition.name, factory]),
    );
    this.kinds = new Map(Object.values(kinds).map((kind) => [kindNameOf(kind), kind]));
    this.assets = assets;
    this.context = context ?? Object.values(assets).find((asset) => asset instanceof BaseNode)?.context;
  }

  add(node: PresetNode, field: string): void {
    if (node.kind === undefined) this.addFilter(node, field);
    else this.addKind(node, field);
  }

  nodeOf(field: string, link: PresetLink, type: typeof BaseNode | typeof GraphNode = GraphNode): BaseNode {
    const node = this.follow(field, link);
    if (node instanceof type) return node as BaseNode;
    throw invalidPreset(field, `needs a node, but its asset is ${show(node)}. Pass a source or a filter.`);
  }

  private addFilter({ filter: name, params = {}, inputs = [] }: PresetNode, field: string): void {
    const factory = this.factoryOf(`${field}.filter`, name);
    const values = this.settingsOf(`${field}.params`, params);
    const { definition } = factory;
    const isFed = inputs.length && !('build' in definition && definition.inputCount === 0);
    const filter = factory({ context: isFed ? undefined : this.context });
    this.parts.push(filter);
    blame(`${field}.params`, () => filter.set(values as Filter['params']));
    this.wire(filter, inputs, field);
    // Some parameters can be judged only against the input's size.
    blame(`${field}.params`, () => filter.set({}));
    this.stages += filter.ownRecipes().length;
    if (this.stages > MAX_STAGES) {
      throw new FramepipeError(
        'TOO_LARGE',
        `The preset's filters have over ${MAX_STAGES} stages by ${field}. Use fewer filters or iterations.`,
      );
    }
  }

  private addKind(node: PresetNode, field: string): void {
    const { kind, params = {}, inputs = [] } = node;
    const Kind = this.kinds.get(kind) as KindClass | undefined;
    if (!Kind) throw invalidPreset(`${field}.kind`, `is ${show(kind)}. Pass that class in { kinds }.`);
    checkFonts(`${field}.params.fonts`, params.fonts);
    const settings = this.settingsOf(`${field}.params`, params);
    const part = blame(`${field}.params`, () => new Kind({ context: this.context, ...settings }));
    const { list = 'inputs' } = kindNamed(kind)!;
    try {
      if (list === 'inputs') return this.wire(part as BaseNode as GraphNode, inputs, field);
      node[list]?.forEach(({ source, params = {} }, index) => {
        const where = `${field}.${list}[${index}]`;
        const [member, options] = [
          this.follow(`${where}.source`, source),
          this.settingsOf(`${where}.params`, params),
        ];
        blame(where, () => part.add(member, options));
      });
    } finally {
      // Only now, so that no link of its own can name it.
      this.parts.push(part);
    }
  }

  private wire(node: GraphNode, inputs: NonNullable<PresetNode['inputs']>, field: string): void {
    inputs.forEach((link, input) => {
      const where = `${field}.inputs[${input}]`;
      if (link) blame(where, () => (this.nodeOf(where, link) as GraphNode).pipe(node, input));
    });
  }

  private follow(field: string, link: PresetLink): unknown {
    if ('node' in link) return this.parts[link.node];
    if (Object.hasOwn(this.assets, link.asset)) return this.assets[link.asset];
    throw invalidPreset(field, `needs the asset ${show(link.asset)}. Pass it in { assets }.`);
  }

  private factoryOf(field: string, name: unknown): FilterFactory {
    const factory = this.factories.get(name);
    if (factory) return factory;
    throw invalidPreset(field, `is ${show(name)}. Pass that filter in { filters }.`);
  }

  private settingsOf(field: string, values: object, depth = 0): Record<string, unknown> {
    return Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, this.valueOf(`${field}.${key}`, value, depth + 1)]),
    );
  }

  private valueOf(field: string, value: unknown, depth: number): unknown {
    if (Object(value) !== value || ArrayBuffer.isView(value)) return value;
    if (depth > MAX_DEPTH) throw invalidPreset(field, 'is nested too deeply. No setting is.');
    if (Array.isArray(value))
      return value.map((each, index) => this.valueOf(`${field}[${index}]`, each, depth + 1));
    const record = value as Record<string, unknown>;
    if ('keyframes' in record) return blame(field, () => keyframes(record.keyframes as Keyframe[]));
    if ('filter' in record) return this.factoryOf(`${field}.filter`, record.filter);
    if (!('asset' in record || 'node' in record)) return this.settingsOf(field, record, depth);
    checkLink(field, record, this.parts.length);
    return this.follow(field, record as PresetLink);
  }
}

/** A URL or a path there would be fetched. */
function checkFonts(field: string, fonts: unknown): void {
  const isNamed = (font: unknown): boolean => isRecord(font) && 'asset' in Object(font.source ?? font);
  const index = Array.isArray(fonts) ? fonts.findIndex((font) => !isNamed(font)) : -1;
  if (index >= 0)
    throw invalidPreset(`${field}[${index}].source`, 'must be { asset }, since a preset fetches nothing.');
}

/** Puts the field at fault in front of the engine's own complaint. */
function blame<Result>(field: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof FramepipeError) || error.code === 'INVALID_PRESET') throw error;
    const { message } = invalidPreset(field, `is refused: ${error.message}`);
    const isAboutValues = /^INVALID_(PARAMETER|ARGUMENT)$/.test(error.code);
    throw new FramepipeError(isAboutValues ? 'INVALID_PRESET' : error.code, message, { cause: error });
  }
}
