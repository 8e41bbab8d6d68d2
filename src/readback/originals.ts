import type { Size } from '../base/geometry.js';
import type { Recipe } from '../core/index.js';
import type { Plane } from '../media/frames/planes.js';
import type { Matrix } from '../media/yuv.js';

/** A decoder's frame where it lies: upright I420, left-sited, and in sRGB once its matrix is applied. */
export interface Original {
  readonly planes: readonly Plane[];
  readonly size: Size;
  readonly matrix: Matrix;
  readonly fullRange: boolean;
}

/** For the pictures that may be such a frame, how to get it. It is good until the task ends. */
export const originals = /* @__PURE__ */ new WeakMap<Recipe, () => Original | undefined>();
