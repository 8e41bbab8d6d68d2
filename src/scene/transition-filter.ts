// Any filter with two inputs and `progress` is a type of transition.
import { keyframesOf } from '../animation/animator.js';
import { FramepipeError } from '../base/errors.js';
import {
  build,
  Filter,
  type BaseNode,
  type BuildTools,
  type Recipe,
  type Description,
  type FilterFactory,
  type Inputs,
} from '../core/index.js';
import { nodeParamsOf } from './specs.js';

/** A factory, or a filter that it made, for the sake of its parameters. */
export type TransitionFilter = Pick<FilterFactory, 'definition'>;

export const isTransitionFilter = (value: unknown): value is TransitionFilter =>
  value instanceof Filter || (typeof value === 'function' && 'definition' in value);

/** A filter's part in one switch, with the parameters and keyframes that it had at the start and a history of its own. */
export class FilterEffect {
  /** What its parameters take, where they are set. */
  readonly nodes: readonly (BaseNode | undefined)[];
  private readonly definition: TransitionFilter['definition'];
  private readonly params: Filter['params'];
  private readonly curves: ReturnType<typeof keyframesOf>;
  private readonly buffers: BuildTools['histories']['buffers'] = [];

  constructor(
    type: TransitionFilter,
    private readonly context: Pick<BuildTools, 'colorSpace' | 'precision'>,
  ) {
    const { definition } = type;
    const { name, params: specs = {} } = definition;
    const inputCount =
      'build' in definition ? definition.inputCount : Object.keys(definition.inputs ?? {}).length;
    if (inputCount !== 2 || specs.progress?.type !== 'number') {
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `${name} is no transition. Give a filter with two inputs and a number called progress.`,
      );
    }
    this.definition = definition;
    const filter = type instanceof Filter ? (type as Filter) : new Filter(definition, {});
    this.params = filter.params;
    this.curves = keyframesOf(filter);
    this.nodes = nodeParamsOf(specs).map((each) => this.params[each] as BaseNode | undefined);
  }

  /** `elapsed` is in seconds. `images` are from, to, and those of `nodes`. */
  describe(progress: number, elapsed: number, images: Inputs): Description {
    const { definition, buffers } = this;
    const params: Filter['params'] = { ...this.params, ...this.valuesAt(elapsed) };
    const { colorSpace, precision } = this.context;
    const histories = { buffers, asked: 0, outputs: [] };
    const { image } = build(
      definition,
      { ...params, progress },
      images as Recipe[],
      { histories, colorSpace, precision },
      params.outputSize,
    );
    return { image, outputs: histories.outputs };
  }

  private valuesAt(time: number): object {
    const specs = Object.entries(this.definition.params ?? {}).filter(([name]) =>
      Object.hasOwn(this.curves, name),
    );
    return Object.fromEntries(specs.map(([name, spec]) => [name, this.curves[name]!.valueAt(time, spec)]));
  }
}
