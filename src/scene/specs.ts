// Kinds of parameter that scenes, layers and transitions share.
import { FramepipeError } from '../base/errors.js';
import { exceedsLimits, MAX_PIXELS, MAX_SIDE, type Size } from '../base/geometry.js';
import { GraphNode } from '../core/index.js';
import { numberList, type ParamSpecs } from '../base/params.js';

export const SIDE = { type: 'integer', default: undefined, limits: [1, MAX_SIDE] } as const;

export const NODE = {
  type: 'custom',
  default: undefined,
  expected: 'a node, such as a source or a filter',
  check: (value: unknown): GraphNode | undefined => (value instanceof GraphNode ? value : undefined),
} as const;

/** The parameters that take a node. A filter's `build` gets their images, in this order, after its inputs. */
export function nodeParamsOf(specs: ParamSpecs = {}): string[] {
  return Object.keys(specs).filter((name) => specs[name] === NODE);
}

export const MATRIX = {
  type: 'custom',
  default: undefined,
  expected: '16 finite numbers, column by column, as in gl-matrix',
  check: (value: unknown) => numberList(value, 16),
} as const;

/** The size of a scene or a transition, which has no default. */
export function sizeFrom(owner: string, { width, height }: { width?: number; height?: number }): Size {
  if (!width || !height)
    throw new FramepipeError('INVALID_ARGUMENT', `${owner} has no size. Give it { width, height }.`);
  if (exceedsLimits([width, height]))
    throw new FramepipeError(
      'TOO_LARGE',
      `${owner} would be ${width}×${height}. Keep it within ${MAX_PIXELS} pixels.`,
    );
  return [width, height];
}
