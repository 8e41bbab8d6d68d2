import { checkOptions, type ParamSpecs } from '../base/params.js';
import {
  checkNode,
  defineFilter,
  Filter,
  type BaseNode,
  type Description,
  type FilterFactory,
  type FilterOptions,
  type FilterParams,
  type GroupDefinition,
  type Inputs,
} from '../core/index.js';
import { nodeParamsOf } from '../scene/specs.js';

type Definition = GroupDefinition<ParamSpecs, never> & { readonly inputCount: number };

export const NAME = {
  type: 'custom',
  default: undefined,
  expected: 'a string',
  check: (value: unknown) => (typeof value === 'string' && value ? value : undefined),
} as const;

/** For an option that is checked as it is read. */
export const ANYTHING = {
  type: 'custom',
  default: undefined,
  expected: '',
  check: (value: unknown) => value,
} as const;

export function nameFrom(owner: string, name: unknown, fallback: string): string {
  return checkOptions(owner, { name: NAME }, { name }).name ?? fallback;
}

/**
 * `defineFilter`, with further inputs that may stay empty: one for a generator to take its time and size from, and
 * then one for each parameter that takes a node. `build` gets their images after the others.
 */
export function defineImported(definition: Definition): FilterFactory {
  defineFilter(definition);
  return Object.assign((options: FilterOptions<ParamSpecs> = {}) => new ImportedFilter(definition, options), {
    definition,
  });
}

class ImportedFilter extends Filter<ParamSpecs, never> {
  /** How many of its inputs are for `pipe`. */
  private readonly piped: number;
  private readonly nodeParams: readonly string[];

  constructor(definition: Definition, options: FilterOptions<ParamSpecs>) {
    super(definition, options);
    this.piped = definition.inputCount || 1;
    this.nodeParams = nodeParamsOf(definition.params);
    while (this.inputs.length < this.piped + this.nodeParams.length) this.inputs.push(undefined);
    try {
      this.set(Object.fromEntries(this.nodeParams.map((name) => [name, this.params[name]])));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  override set(changes: Partial<FilterParams<ParamSpecs>>): this {
    const given = this.nodeParams.filter((name) => Object.hasOwn(Object(changes) as object, name));
    const nodes = given.flatMap((name) => changes[name] ?? []).filter((node) => typeof node === 'object');
    for (const node of nodes) {
      checkNode(node);
      this.checkFeed(node);
    }
    super.set(changes);
    for (const name of given) this.wire(this.piped + this.nodeParams.indexOf(name), this.params[name]);
    return this;
  }

  override connect(source: BaseNode, input?: number): void {
    super.connect(
      source,
      input ?? (this.piped === 1 ? 0 : this.inputs.slice(0, this.piped).indexOf(undefined)),
    );
  }

  /** A generator that is given a clock waits for it. */
  protected override describe(inputs: Inputs): Description {
    return this.inputs[0] && !inputs[0] ? {} : super.describe(inputs);
  }

  private wire(input: number, node: unknown): void {
    const [old, before] = [this.inputs[input], [...this.inputs]];
    if (node) return this.connect(node as BaseNode, input);
    if (!old) return;
    // That frees every input that the node feeds.
    this.disconnect(old);
    before.forEach((feed, index) => feed === old && index !== input && this.connect(old, index));
  }
}
