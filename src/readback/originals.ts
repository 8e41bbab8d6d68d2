import type { Size } from '../base/geometry.js';
import type { Texels } from '../base/texels.js';
import type { Recipe, TextureProvider } from '../core/index.js';
import type { Plane } from '../media/frames/planes.js';
import type { Matrix } from '../media/yuv.js';

/** A decoder's frame where it lies: upright I420, left-sited, and in sRGB once its matrix is applied. */
export interface Original {
  readonly planes: readonly Plane[];
  readonly size: Size;
  readonly matrix: Matrix;
  readonly fullRange: boolean;
}

/** The owner of a moving picture's planes. */
export interface PlaneProvider extends TextureProvider {
  /** If the current frame is 8-bit 4:2:0 in main memory: how to get its luma, 0, or chroma, 1, as four bytes a texel. */
  abreast(): ((plane: number) => Texels) | undefined;
}

/** The owner of a still picture. */
export interface ByteProvider extends TextureProvider {
  /** Its premultiplied RGBA, if that is in main memory. */
  readonly bytes?: Uint8Array;
}

/** For the pictures that may be such a frame, how to get it. It is good until the task ends. */
export const originals = /* @__PURE__ */ new WeakMap<Recipe, () => Original | undefined>();
