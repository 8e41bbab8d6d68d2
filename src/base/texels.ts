import type { Point } from './geometry.js';

/** Texels to upload: rows in memory, or something the browser can draw, which is premultiplied on the way. */
export type Texels =
  | { readonly data: ArrayBufferView; readonly rowLength?: number }
  | {
      readonly drawable: TexImageSource;
      readonly origin?: Point;
      /** Keeps the browser from converting its primaries and transfer. */
      readonly unmanaged?: boolean;
      /** What it converts them to otherwise. Default sRGB. */
      readonly colorSpace?: PredefinedColorSpace;
    };
