import type { ColorSpace } from './frame-init.js';

/** No tag, as against one that is left out, which keeps what lies under it. */
export const UNTAGGED: ColorSpace = { matrix: null, fullRange: null, primaries: null, transfer: null };

/** `base`, with the tags that `over` names. Spreading would miss a `VideoColorSpace`'s, which are getters. */
export function withTags(base: ColorSpace, over: ColorSpace | undefined): ColorSpace {
  const {
    matrix = base.matrix,
    fullRange = base.fullRange,
    primaries = base.primaries,
    transfer = base.transfer,
  } = over ?? {};
  return { matrix, fullRange, primaries, transfer };
}
