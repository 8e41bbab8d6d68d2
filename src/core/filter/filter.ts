import { GraphNode } from '../graph/node.js';
import { contextOf, type SourceOptions } from '../graph/source.js';
import type { Description, Inputs } from '../graph/base-node.js';
import { FramepipeError, show } from '../../base/errors.js';
import { animatorFor, type Animatable, type Animator } from '../../base/keyframes.js';
import { defaultsOf, withChanges, type Params, type ParamSpecs } from '../../base/params.js';
import type { HistoryBuffer } from '../recipe/history-buffer.js';
import type { Recipe, Stage } from '../recipe/recipe.js';
import { build, retune } from './build.js';
import { inputCountOf, type FilterDefinition, type Images } from './definition.js';

export const COMMON_PARAMS = {
  /** Draws the filter at this size instead of its own. */
  outputSize: { type: 'size', default: undefined },
  /** Passes the first input on untouched. */
  bypass: { type: 'boolean', default: false },
} as const satisfies ParamSpecs;

/** A filter's own parameters, with `outputSize` and `bypass`, which every filter has. */
export type FilterParams<Specs extends ParamSpecs> = Params<Specs> & Params<typeof COMMON_PARAMS>;

/** `context` matters only to generators: other filters take theirs from what feeds them. */
export type FilterOptions<Specs extends ParamSpecs> = Partial<Animatable<FilterParams<Specs>>> &
  SourceOptions;

/** A node made by a filter's factory. `Result` is what `measure` gives for it. */
export class Filter<Specs extends ParamSpecs = ParamSpecs, Result = unknown> extends GraphNode {
  /** @internal */
  animator?: Animator;
  private readonly specs: ParamSpecs;
  private values: FilterParams<Specs>;
  private readonly buffers: HistoryBuffer[] = [];

  /** @internal */
  constructor(
    readonly definition: FilterDefinition<Specs, Result>,
    options: FilterOptions<Specs>,
  ) {
    const specs: ParamSpecs = { ...definition.params, ...COMMON_PARAMS };
    const { context, ...changes } = Object(options) as FilterOptions<Specs>;
    const animator = animatorFor(changes);
    const plain = animator?.evaluate(definition.name, specs, changes) ?? changes;
    const values = withChanges(
      definition.name,
      specs,
      defaultsOf(specs),
      typeof options === 'object' ? plain : options,
    );
    const inputCount = inputCountOf(definition);
    super(definition.name, inputCount, inputCount && !context ? undefined : contextOf({ context }));
    this.specs = specs;
    this.values = values as FilterParams<Specs>;
    (this.animator = animator)?.follow(this, changes);
  }

  /** Frozen: change them with `set`. */
  get params(): FilterParams<Specs> {
    return this.values;
  }

  /** Changes some parameters, or throws and changes none. `undefined` restores a default. */
  set(changes: Partial<Animatable<FilterParams<Specs>>>): this {
    this.checkUsable();
    const before = this.values;
    const { name, specs } = this;
    const plain = (this.animator ??= animatorFor(changes))?.evaluate(name, specs, changes) ?? changes;
    this.values = withChanges(name, specs, before as Params<ParamSpecs>, plain) as FilterParams<Specs>;
    try {
      this.updateParameters();
    } catch (error) {
      this.values = before;
      throw error;
    }
    this.animator?.follow(this, changes);
    return this;
  }

  override dispose(): void {
    super.dispose();
    for (const buffer of this.buffers) buffer.clear();
  }

  /** @internal */
  override get isCollectable(): boolean {
    return true;
  }

  /** @internal Most sliders need no new description. */
  protected override patchPlanned(inputs: Inputs): boolean {
    const { bypass, outputSize } = this.values;
    const stage = this.description?.image as Stage | undefined;
    const wasPlain = stage && stage !== inputs[0] && stage.fullSize === inputs[0]?.fullSize;
    const isPatched = wasPlain && !bypass && !outputSize && retune(this, inputs as Images, stage);
    return isPatched || super.patchPlanned(inputs);
  }

  /** @internal */
  protected describe(inputs: Inputs): Description {
    const { bypass, outputSize } = this.values;
    const required = inputs.slice(0, inputCountOf(this.definition));
    if (bypass && required.length) return { image: inputs[0] };
    if (required.includes(undefined)) return {};

    const histories = { buffers: this.buffers, asked: 0, outputs: [] };
    const shared = { histories, colorSpace: this.context!.colorSpace, precision: this.context!.precision };
    const { image, data } = build(this.definition, this.values, inputs as Recipe[], shared, outputSize);
    return { image, data, outputs: histories.outputs };
  }
}

/** Each input takes a sampler and a varying, of which WebGL2 guarantees few. */
const MAX_INPUTS = 12;

/** Makes filters of one kind, as `sepia` does. */
export interface FilterFactory<Specs extends ParamSpecs = ParamSpecs, Result = unknown> {
  (options?: FilterOptions<Specs>): Filter<Specs, Result>;
  /** What they are made from, with the type, default and range of each parameter. */
  readonly definition: FilterDefinition<Specs, Result>;
}

/** Makes a factory such as `sepia`. The built-in filters are all made with this. */
/* @__NO_SIDE_EFFECTS__ */
export function defineFilter<const Specs extends ParamSpecs = Record<never, never>, Result = never>(
  definition: FilterDefinition<Specs, Result>,
): FilterFactory<Specs, Result> {
  checkDefinition(definition);
  return Object.assign((options: FilterOptions<Specs> = {}) => new Filter(definition, options), {
    definition,
  });
}

function checkDefinition<Specs extends ParamSpecs>(definition: FilterDefinition<Specs, unknown>): void {
  const { name, params = {} } = Object(definition) as Partial<FilterDefinition<ParamSpecs>>;
  const refuse = (problem: string): never => {
    throw new FramepipeError('INVALID_FILTER', `The definition of ${name ?? 'a filter'} ${problem}.`);
  };
  if (typeof name !== 'string') refuse('has no name. Give it one');
  if (!('glsl' in definition || 'build' in definition)) refuse('draws nothing. Give it glsl or build');
  if (inputCountOf(definition) > MAX_INPUTS) refuse(`has too many inputs. Use at most ${MAX_INPUTS}`);
  for (const key of Object.keys(params)) {
    if (key in COMMON_PARAMS || key === 'context')
      refuse(`has a parameter ${show(key)}, as every filter does. Rename it`);
  }
  withChanges(name!, params, {}, defaultsOf(params), 'INVALID_FILTER');
}
