import type { ParamSpecs } from '../base/params.js';
import { Context } from '../core/index.js';

/** What every source takes. */
export const SOURCE_OPTIONS = {
  context: {
    type: 'custom',
    default: undefined,
    expected: 'what createContext() returned',
    check: (value: unknown) => (value instanceof Context ? value : undefined),
  },
} as const satisfies ParamSpecs;
