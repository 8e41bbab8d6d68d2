import type { CustomSpec } from '../../base/params.js';
import type { ColorSpace } from '../frames/frame-init.js';
import type { DecoderClass } from './decoder.js';

export const COLOR_SPACE: CustomSpec<ColorSpace | undefined> = {
  type: 'custom',
  default: undefined,
  expected: 'an object such as { matrix }',
  check: (value) => (typeof value === 'object' && value ? value : undefined),
};

/** Takes one of `names`, or a decoder of the caller's own. */
export function decoderOption<Name extends string>(
  ...names: Name[]
): CustomSpec<Name | DecoderClass | undefined> {
  const isClass = (value: unknown): value is DecoderClass =>
    typeof value === 'function' && 'isConfigSupported' in value;
  return {
    type: 'custom',
    default: undefined,
    expected: `'${names.join("', '")}', or a class with a static isConfigSupported`,
    check: (value) => (isClass(value) ? value : names.find((name) => name === value)),
  };
}
