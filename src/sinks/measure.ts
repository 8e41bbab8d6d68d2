import { abortable, type Abortable } from '../core/abort.js';
import { FramepipeError } from '../core/errors.js';
import type { Filter } from '../core/filter/filter.js';
import { checkNode } from '../core/graph/vertex.js';
import type { ParamSpecs } from '../core/params.js';
import { readNode } from '../core/still/read-still.js';

/** The numbers of a filter that measures its input, such as `histogram`, as the graph stands at this call. */
export function measure<Specs extends ParamSpecs, Result>(
  filter: Filter<Specs, Result>,
  { signal }: Abortable = {},
): Promise<Result> {
  return abortable(signal, async () => {
    checkNode(filter);
    const { definition, params } = filter;
    const refuse = (): never => {
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `${filter.name} gives no numbers, or is bypassed. Use capture() for its pixels.`,
      );
    };
    if (!('decode' in Object(definition))) refuse();
    const { values, size, fullSize } = await readNode(
      filter,
      { float: true },
      ({ data }) => data ?? refuse(),
    );
    return (definition as Required<Extract<typeof definition, { build: unknown }>>).decode(
      values as Float32Array,
      size,
      params,
      fullSize,
    );
  });
}
