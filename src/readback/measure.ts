import type { Abortable } from '../base/abort.js';
import { FramepipeError } from '../base/errors.js';
import { checkNode, type Filter } from '../core/index.js';
import { slowCall, type ParamSpecs } from '../base/params.js';
import type { CaptureOptions } from './capture.js';
import { readNode } from './read-node.js';

const OPTIONS = { preview: { type: 'boolean', default: undefined } } as const satisfies ParamSpecs;

/** The numbers of a filter that measures its input, such as `histogram`, as the graph stands at this call. */
export function measure<Specs extends ParamSpecs, Result>(
  filter: Filter<Specs, Result> & ([Result] extends [never] ? never : unknown),
  options: Abortable & Pick<CaptureOptions, 'preview'> = {},
): Promise<Result> {
  return slowCall('measure', OPTIONS, options, async ({ preview }) => {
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
      { float: true, preview },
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
