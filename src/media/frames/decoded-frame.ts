import type { Drawable } from './drawables.js';
import type { FrameInit } from './frame-init.js';

/** Pixels that can be uploaded at once, and again after a lost context. */
export interface DecodedFrame {
  readonly init: FrameInit;
  readonly pixels: Uint8Array | VideoFrame | HTMLVideoElement | Drawable;
  close(): void;
}
