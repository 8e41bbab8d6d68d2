// Any filter with two inputs and `progress` is a type of transition.
import { FramepipeError } from '../base/errors.js';
import { Filter, type BaseNode, type Description, type FilterFactory, type Inputs } from '../core/index.js';
import { nodeParamsOf } from './specs.js';

/** A factory, or a filter that it made, for the sake of its parameters. */
export type TransitionFilter = Pick<FilterFactory, 'definition'>;

export const isTransitionFilter = (value: unknown): value is TransitionFilter =>
  value instanceof Filter || (typeof value === 'function' && 'definition' in value);

/** One switch's own copy, which is never connected. It keeps that switch's parameters and history. */
export class FilterEffect {
  private readonly filter: Filter;

  constructor(type: TransitionFilter) {
    const { definition } = type;
    const { name, params } = definition;
    const inputCount =
      'build' in definition ? definition.inputCount : Object.keys(definition.inputs ?? {}).length;
    if (inputCount !== 2 || params?.progress?.type !== 'number') {
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `${name} is no transition. Give a filter with two inputs and a number called progress.`,
      );
    }
    this.filter = new Filter(definition, type instanceof Filter ? (type as Filter).params : {});
  }

  /** What its parameters take, where they are set. */
  get nodes(): (BaseNode | undefined)[] {
    const { definition, params } = this.filter;
    return nodeParamsOf(definition.params).map((name) => params[name] as BaseNode | undefined);
  }

  /** `images` are from, to, and those of `nodes`. */
  describe(progress: number, images: Inputs): Description {
    const description = this.filter.set({ progress }).describeFrom(images.map((image) => ({ image })));
    if (description.error) throw description.error;
    return description;
  }
}
