import type { Rect, Size } from '../../base/geometry.js';

/** One frame of a GIF, a WebP or an APNG: a picture that is drawn on what the frames before it left. */
export interface AnimationFrame {
  /** Where it lies. It may reach past the canvas. */
  readonly area: Rect;
  /** In seconds, as the file says. */
  readonly delay: number;
  /** Whether what is under it shows through. If not, it replaces its area. */
  readonly blends: boolean;
  /** What becomes of its area before the next frame. */
  readonly disposal: 'keep' | 'clear' | 'restore';
  /** Its pixels alone, as a still file of the same format, which any platform decodes. */
  still(): Uint8Array[];
}

export interface Animation {
  readonly size: Size;
  /** The whole ones. */
  readonly frames: readonly AnimationFrame[];
  readonly isCutShort: boolean;
}
