import type { PixelFormat } from './pixel-formats.js';

/** WebCodecs' `VideoColorSpaceInit`, with the names that TypeScript's own copy lacks. */
export interface ColorSpace {
  /**
   * `bt709`, `smpte170m` or `bt470bg` (both BT.601), `bt2020-ncl`, `smpte240m`, `fcc` or `rgb`.
   * Untagged: BT.601 below 720 rows, else BT.709.
   */
  matrix?: string | null;
  /** Untagged: limited range, except for `GREY`. */
  fullRange?: boolean | null;
  /** `bt2020` and `smpte432` are converted to sRGB's. SD's primaries, and untagged ones, are shown as they are. */
  primaries?: string | null;
  /** `pq` and `hlg` are tone-mapped to SDR. Any other is shown as it is. */
  transfer?: string | null;
}

/** Where a chroma sample lies among the luma samples that share it. */
export type ChromaLocation = 'left' | 'center' | 'top-left';

/** What may be said of any pushed frame. */
export interface FrameOptions {
  /** Replaces the tags that it names. */
  colorSpace?: ColorSpace;
  /** Default `left`. JPEG's is `center`, and HDR video's `top-left`. */
  chromaLocation?: ChromaLocation;
  /** Degrees clockwise that make the frame upright. */
  rotation?: 0 | 90 | 180 | 270;
  /** Mirrors the frame left to right, after `rotation`. */
  flip?: boolean;
  /** With `displayHeight`, the size once upright and with square pixels. Default the visible size. */
  displayWidth?: number;
  displayHeight?: number;
  /** Whether the colour is already multiplied by alpha. Default false. */
  premultiplied?: boolean;
  /** In microseconds. Default the time of the push. */
  timestamp?: number;
  /**
   * Holds every pixel that differs from the frame pushed before, so that only it is uploaded and drawn again. Still
   * pass the whole frame. A `VideoFrame` is always taken whole.
   */
  dirtyRect?: { x?: number; y?: number; width: number; height: number };
  /** @internal For RGB that a browser made from YUV by the wrong rule: `matrix * rgb + offset` puts it right. */
  correction?: Correction;
  /** @internal For RGB that a browser made from 4:2:0. They all take chroma to be centred, whatever `chromaLocation` is. */
  centredChroma?: boolean;
  /** @internal How many columns at the right, and rows at the bottom, a browser may have blended undecoded padding into. */
  spoilt?: readonly [number, number];
  /** @internal Has the browser apply a frame's matrix alone, and leave its primaries and transfer to us. */
  unmanaged?: boolean;
}

/** Describes raw pixels, in the shape of WebCodecs' `VideoFrameBufferInit`. */
export interface FrameInit extends FrameOptions {
  format: PixelFormat;
  /** With `codedHeight`, the size of the planes in pixels. */
  codedWidth: number;
  codedHeight: number;
  /** In bytes, for each plane. By default planes follow each other with no padding. */
  layout?: readonly { offset?: number; stride?: number }[];
  /** Nothing outside it reaches the GPU. Default all. */
  visibleRect?: { x?: number; y?: number; width?: number; height?: number };
}

/** Raw bytes, in a buffer or any view of one. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** An affine map of RGB. */
export interface Correction {
  readonly matrix: readonly number[];
  readonly offset: readonly number[];
}
