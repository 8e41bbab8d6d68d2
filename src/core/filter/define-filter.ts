import { FramepipeError, show } from '../../base/errors.js';
import { defaultsOf, withChanges, type ParamSpecs } from '../../base/params.js';
import { inputCountOf, type FilterDefinition } from './definition.js';
import { COMMON_PARAMS, Filter, type FilterOptions } from './filter.js';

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
