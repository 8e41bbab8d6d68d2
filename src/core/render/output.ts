import type { AnyCanvas } from '../../base/canvas.js';
import type { Point } from '../../base/geometry.js';
import type { Framebuffer } from '../gpu/framebuffer.js';
import type { HistoryBuffer } from '../recipe/history-buffer.js';
import type { Recipe } from '../recipe/recipe.js';

/** A reason to draw: the end of a chain. Only what lies above an output is ever planned. */
export type Output = CanvasOutput | StoredOutput;

/** An output that is drawn into a framebuffer. */
export type StoredOutput = TargetOutput | HistoryOutput;

/** A canvas, or a part of one. It may skip frames. */
export interface CanvasOutput {
  readonly kind: 'view';
  readonly recipe: Recipe;
  readonly canvas: AnyCanvas;
  /** Its top left corner, in the canvas's pixels. */
  readonly corner: Point;
  /** Where views overlap, the greater lies on top. */
  readonly rank: number;
  /** Nobody can see it, so it is only checked. */
  readonly dormant: boolean;
  /** Called before each flush, to notice that the canvas has changed. */
  check(): void;
  shown(time: number): void;
}

export interface TargetOutput {
  readonly kind: 'target';
  readonly recipe: Recipe;
  readonly everyFrame: boolean;
  /** Called once the flush has finished drawing, so it may change the graph. */
  receive(framebuffer: Framebuffer, time: number): void;
}

export interface HistoryOutput {
  readonly kind: 'memory';
  readonly recipe: Recipe;
  readonly memory: HistoryBuffer;
}

export function seesEveryFrame(output: StoredOutput): boolean {
  return output.kind === 'memory' || output.everyFrame;
}
