import type { Point } from '../../base/geometry.js';
import type { Framebuffer } from '../gpu/framebuffer-cache.js';
import type { HistoryBuffer } from '../recipe/history-buffer.js';
import type { Recipe } from '../recipe/recipe.js';

/** A reason to draw: the end of a chain. Only what lies above an output is ever planned. */
export type Output = CanvasOutput | TargetOutput | HistoryOutput;

/** Drawn on the GL canvas, where its presenter says. It may skip frames. */
export interface CanvasOutput {
  readonly kind: 'canvas';
  readonly recipe: Recipe;
  /** The same for all the canvas outputs of a context. */
  readonly presenter: Presenter;
  /** Called before each flush, to notice that the canvas has changed. */
  check(): void;
  shown(time: number): void;
}

/** Shares the one GL canvas out among displays. */
export interface Presenter {
  /** Those that must be drawn for the dirty ones to show. */
  select(outputs: readonly CanvasOutput[], isDirty: (output: Output) => boolean): CanvasOutput[];
  /** Has `draw` put each that was selected at a point of the GL canvas, and moves it to its own. */
  present(draw: (output: CanvasOutput, origin: Point) => boolean): void;
}

export interface TargetOutput {
  readonly kind: 'target';
  readonly recipe: Recipe;
  readonly everyFrame: boolean;
  /** Called once the flush has finished drawing, so it may change the graph. */
  receive(framebuffer: Framebuffer, time: number): void;
}

export interface HistoryOutput {
  readonly kind: 'history';
  readonly recipe: Recipe;
  readonly buffer: HistoryBuffer;
}
