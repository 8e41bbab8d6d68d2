import {
  canShowP3,
  createCanvas,
  resizeCanvas,
  type AnyCanvas,
  type AnyCanvas2D,
} from '../../base/canvas.js';
import { sameNumbers, type Point, type Size } from '../../base/geometry.js';
import type { CanvasOutput, Context, Device, Output, Presenter, Recipe } from '../../core/index.js';

/** A canvas, or a part of one. */
export interface Viewport extends CanvasOutput {
  readonly canvas: AnyCanvas;
  /** Its top left corner, in the canvas's pixels. */
  readonly corner: Point;
  /** Where viewports overlap, the greater lies on top. */
  readonly rank: number;
  /** Nobody can see it, so it is only checked. */
  readonly dormant: boolean;
}

/** A canvas, and the viewports that can be seen on it, from the bottom up. */
interface Surface {
  readonly canvas: AnyCanvas;
  readonly viewports: Viewport[];
}

/** Draws a viewport at a point of the GL canvas, and says whether that worked. */
type Draw = (viewport: Viewport, origin: Point) => boolean;

const presenters = new WeakMap<Context, CanvasPresenter>();
/** For each canvas that takes only bitmaps, the one on which they are made when the GL canvas cannot give its own. */
const stagings = new WeakMap<AnyCanvas, OffscreenCanvas>();

const sizeOf = ({ width, height }: AnyCanvas): Size => [width, height];

export function presenterOf(context: Context): CanvasPresenter {
  if (!presenters.has(context)) presenters.set(context, new CanvasPresenter(context));
  return presenters.get(context)!;
}

/**
 * Serves any number of canvases from the one that has the GL context: each is drawn on that and moved off. Its own
 * picture comes last, in the same task, so the others never show on it.
 */
export class CanvasPresenter implements Presenter {
  /** Keyed by a plan's outputs, and weakly, since they lead to nodes that may be disposed. */
  private readonly surfaces = new WeakMap<readonly CanvasOutput[], Surface[]>();
  private due: Surface[] = [];
  private transfers = false;

  /** Of the canvases: the context's, if the browser can show that. */
  readonly colorSpace: PredefinedColorSpace;

  constructor(private readonly context: Context) {
    this.colorSpace = context.colorSpace !== 'srgb' && canShowP3() ? context.colorSpace : 'srgb';
  }

  /** How pixels get into a canvas that has no GL context. `null` if something else has claimed it. */
  inletOf(canvas: AnyCanvas): AnyCanvas2D | ImageBitmapRenderingContext | null {
    // Firefox moves a bitmap more slowly than it copies a canvas.
    const kinds = ['2d', 'bitmaprenderer'] as ['2d', 'bitmaprenderer'];
    if (this.canTransfer && !navigator.userAgent.includes('Firefox/')) kinds.reverse();
    const offer = (index: 0 | 1): unknown =>
      (canvas as OffscreenCanvas).getContext(kinds[index], { colorSpace: this.colorSpace });
    return (offer(0) ?? offer(1)) as ReturnType<CanvasPresenter['inletOf']>;
  }

  /** A canvas is drawn whole, and serving any other paints over the context's own. */
  select(outputs: readonly CanvasOutput[], isDirty: (output: Output) => boolean): CanvasOutput[] {
    const { gl, isSoftware } = this.device;
    let all = this.surfaces.get(outputs)!;
    if (!all) this.surfaces.set(outputs, (all = surfacesOf(outputs as Viewport[])));
    const due = all.filter(({ viewports }) => viewports.some(isDirty));
    const own = all.find(({ canvas }) => canvas === gl.canvas);
    if (own && due.length && !due.includes(own)) due.push(own);
    this.due = due;
    // A transfer takes the whole GL canvas. Resizing that for each display costs a GPU more than a copy does.
    this.transfers =
      this.canTransfer &&
      (isSoftware || all.every(({ canvas }) => sameNumbers(sizeOf(canvas), sizeOf(all[0]!.canvas))));
    return due.length === 1 ? due[0]!.viewports : due.flatMap(({ viewports }) => viewports);
  }

  present(draw: Draw): void {
    const { canvas } = this.device.gl;
    this.tagGlCanvas(this.colorSpace);
    const size = sizeOf(canvas);
    const { due } = this;
    this.due = [];
    const own = due.find((surface) => surface.canvas === canvas);
    due.forEach((surface) => surface !== own && this.serve(surface, draw));
    if (this.context.isPrivate && !own) return;
    const servedOthers = due.length > Number(!!own);
    if (servedOthers) resizeCanvas(canvas, size);
    if (!this.drawAll(own?.viewports ?? [], size, draw) && servedOthers) this.clearGlCanvas();
  }

  /** Makes a canvas transparent now, except for the viewports that are still on it. */
  clear(canvas: AnyCanvas): void {
    const { device } = this;
    const { renderer } = this.context;
    if (canvas !== device.gl.canvas) {
      const inlet = this.inletOf(canvas)!;
      if ('drawImage' in inlet) inlet.clearRect(0, 0, ...sizeOf(canvas));
      else inlet.transferFromImageBitmap(null);
    } else if (device.alive) device.use(() => this.clearGlCanvas());
    renderer.plan();
    const left = renderer.onCanvas.filter((output) => (output as Viewport).canvas === canvas);
    for (const output of left) renderer.drawnAt.delete(output);
    if (left.length) renderer.flush();
  }

  /**
   * Draws an sRGB picture that is no output of the graph on a 2D canvas, now. A GL canvas that is on show is drawn again when
   * the renderer next calls back.
   */
  paint(canvas: AnyCanvas, recipe: Recipe, draw: (origin: Point) => void): void {
    this.tagGlCanvas('srgb');
    const { context } = this;
    const own = this.device.gl.canvas;
    const size = sizeOf(own);
    if (!context.isPrivate) context.renderer.later(() => (resizeCanvas(own, size), this.clear(own)));
    this.transfers = false;
    const viewports = [{ recipe, corner: [0, 0] as Point } as Viewport];
    this.serve({ canvas, viewports }, (_, origin) => (draw(origin), true));
  }

  private get device(): Device {
    return this.context.gpu.device;
  }

  /** Whether the GL canvas can give its pixels away to other canvases, rather than have them copied. */
  private get canTransfer(): boolean {
    return this.context.isPrivate && 'transferToImageBitmap' in this.device.gl.canvas;
  }

  private serve({ canvas: other, viewports }: Surface, draw: Draw): void {
    const { gl } = this.device;
    const { canvas } = gl;
    const size = sizeOf(other);
    // For a copy the canvas only has to be large enough. A transfer takes all of it, and so must a copy from one that
    // is too large for its drawing buffer.
    if (!this.transfers)
      resizeCanvas(canvas, [Math.max(size[0], canvas.width), Math.max(size[1], canvas.height)]);
    if (this.transfers || gl.drawingBufferWidth < canvas.width || gl.drawingBufferHeight < canvas.height)
      resizeCanvas(canvas, size);
    if (!this.drawAll(viewports, size, draw) || !this.device.alive) return;
    const inlet = this.inletOf(other)!;
    if ('drawImage' in inlet) return copy(canvas, inlet, size);
    const from = (this.transfers ? canvas : staged(canvas, other, this.colorSpace)) as OffscreenCanvas;
    inlet.transferFromImageBitmap(from.transferToImageBitmap());
  }

  /** Draws a surface of `size` in the top left of the GL canvas, and says whether any viewport worked. */
  private drawAll(viewports: readonly Viewport[], size: Size, draw: Draw): boolean {
    const { height } = this.device.gl.canvas;
    if (viewports.length > 1 || !sameNumbers(viewports[0]?.recipe.size, size)) this.clearGlCanvas();
    return viewports.reduce(
      (any, each) => draw(each, [each.corner[0], height - each.corner[1] - each.recipe.size[1]]) || any,
      false,
    );
  }

  /** Says what the numbers that are drawn next mean. A change clears the canvas. */
  private tagGlCanvas(colorSpace: PredefinedColorSpace): void {
    const { gl } = this.device;
    if (this.colorSpace !== 'srgb' && gl.drawingBufferColorSpace !== colorSpace)
      gl.drawingBufferColorSpace = colorSpace;
  }

  private clearGlCanvas(): void {
    this.device.clear(null, [0, 0, ...sizeOf(this.device.gl.canvas)], [0, 0, 0, 0]);
  }
}

function surfacesOf(viewports: readonly Viewport[]): Surface[] {
  const surfaces = new Map<AnyCanvas, Surface>();
  for (const viewport of viewports.filter(({ dormant }) => !dormant).sort((a, b) => a.rank - b.rank)) {
    const { canvas } = viewport;
    if (!surfaces.has(canvas)) surfaces.set(canvas, { canvas, viewports: [] });
    surfaces.get(canvas)!.viewports.push(viewport);
  }
  return [...surfaces.values()];
}

function staged(from: AnyCanvas, to: AnyCanvas, colorSpace: PredefinedColorSpace): OffscreenCanvas {
  const staging = stagings.get(to) ?? (createCanvas(sizeOf(to)) as OffscreenCanvas);
  stagings.set(to, staging);
  resizeCanvas(staging, sizeOf(to));
  copy(from, staging.getContext('2d', { colorSpace })!, sizeOf(to));
  return staging;
}

function copy(from: AnyCanvas, to: AnyCanvas2D, size: Size): void {
  to.globalCompositeOperation = 'copy';
  // Browsers disagree on what a part of a canvas is if its drawing buffer is smaller.
  if (sameNumbers(size, sizeOf(from))) to.drawImage(from, 0, 0, ...size);
  else to.drawImage(from, 0, 0, ...size, 0, 0, ...size);
}
