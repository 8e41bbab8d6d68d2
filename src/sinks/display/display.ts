import { isCanvas, type AnyCanvas } from '../../base/canvas.js';
import {
  composite,
  GraphNode,
  tick,
  type BaseNode,
  type Context,
  type Description,
  type Inputs,
  type Recipe,
} from '../../core/index.js';
import { framed } from '../../readback/letterbox.js';
import { FramepipeError, show } from '../../base/errors.js';
import {
  between,
  CENTRE,
  checkPoint,
  confine,
  fitRect,
  FITS,
  isEmpty,
  liesWithin,
  premultiply,
  sizeOf,
  UNIT_RECT,
  type Color,
  type Fit,
  type Point,
  type Rect,
  type Size,
} from '../../base/geometry.js';
import { lazy } from '../../base/lazy.js';
import { checkOptions, withChanges, type Params, type ParamSpecs } from '../../base/params.js';
import { layoutOf, type Layout, type Watcher } from './layout.js';
import { presenterOf, type Viewport } from './presenter.js';

const OPTIONS = {
  fit: { type: 'choice', options: FITS, default: 'contain' },
  align: { type: 'point', default: CENTRE },
  background: { type: 'color', default: [0, 0, 0, 0] },
  mirror: { type: 'boolean', default: false },
  zoom: { type: 'number', default: 1, limits: [0.001, 1000] },
  pan: { type: 'point', default: [0, 0] },
  viewport: { type: 'rect', default: UNIT_RECT },
  autoSize: { type: 'boolean', default: true },
  pixelRatio: { type: 'number', default: undefined, limits: [0.01, 16] },
  pauseOutOfView: { type: 'boolean', default: true },
} as const satisfies ParamSpecs;

/** For a {@link Display} and its `set`. */
export interface DisplayOptions {
  /** Default `contain`. */
  fit?: Fit;
  /** Where the picture lies when it does not match the canvas: `[0, 0]` is top left. Default the centre. */
  align?: Point;
  /** Shows around and through the picture. Default transparent. */
  background?: Color;
  /** Swaps left and right, on this display only. */
  mirror?: boolean;
  /** Magnifies the fitted picture about the point that `align` names. Default 1. */
  zoom?: number;
  /** Moves the picture, in CSS pixels. */
  pan?: Point;
  /** The part of the canvas to use, in 0…1. Any number of displays may share a canvas. */
  viewport?: Rect;
  /** Whether the canvas's pixels follow the size that CSS gives it. Default true. */
  autoSize?: boolean;
  /** Canvas pixels for each CSS pixel. Default the screen's. */
  pixelRatio?: number;
  /** Whether drawing stops while the canvas is scrolled out of view. Default true. */
  pauseOutOfView?: boolean;
}

/** What a {@link Display} emits. */
export interface DisplayEvents {
  /** After each draw, with the time of the newest source frame in it, in seconds. */
  frame: [frame: { time: number }];
}

let converter: typeof import('../../color/convert.js') | undefined;
let redrawLoad: Promise<void> | undefined;

/** Until it has come, or if it never does, the whole picture is computed, which looks the same. */
function loadPartialRedraw(): void {
  redrawLoad ??= lazy('zoom', import('../../redraw/index.js')).then(
    (loaded) => loaded.enablePartialRedraw(),
    () => {},
  );
}

/** Shows a node on a canvas. On the context's own canvas it draws with no copy. */
export class Display extends GraphNode<DisplayEvents> {
  private options: Params<typeof OPTIONS>;
  private readonly layout: Layout;
  private readonly rank = tick();
  private readonly watcher: Watcher = {
    ratio: () => (this.options.autoSize ? (this.options.pixelRatio ?? globalThis.devicePixelRatio ?? 1) : 0),
    wake: () => this.context?.renderer.schedule(),
  };
  /** The context whose picture the canvas holds. */
  private servedBy?: Context;

  constructor(
    readonly canvas: AnyCanvas,
    options: DisplayOptions = {},
  ) {
    super('Display', 1);
    if (!isCanvas(canvas))
      throw new FramepipeError('INVALID_ARGUMENT', `Display was given ${show(canvas)}. Pass a canvas.`);
    this.options = checkOptions('Display', OPTIONS, options);
    this.layout = layoutOf(canvas);
  }

  /** Frozen: change them with `set`. */
  get params(): Params<typeof OPTIONS> {
    return this.options;
  }

  /** Changes some options, or throws and changes none. `undefined` restores a default. */
  set(changes: DisplayOptions): this {
    this.checkUsable();
    this.options = withChanges('Display', OPTIONS, this.options, changes, 'INVALID_ARGUMENT');
    this.invalidateStructure();
    return this;
  }

  /** Disconnects the display and makes it transparent, at once. Disconnecting alone leaves the last picture. */
  clear(): this {
    const [input] = this.inputs;
    if (input) this.disconnect(input);
    if (this.servedBy) presenterOf(this.servedBy).clear(this.canvas);
    this.servedBy = undefined;
    return this;
  }

  /** From a point of the canvas, in CSS pixels, to the full-size pixels of the node on show, if it has a frame. */
  toSource(point: Point): Point | undefined {
    const [x, y] = checkPoint(point);
    const map = this.mapping();
    return map && [(x - map[0]) / map[2], (y - map[1]) / map[3]];
  }

  /** The reverse of `toSource`. */
  fromSource(point: Point): Point | undefined {
    const [x, y] = checkPoint(point);
    const map = this.mapping();
    return map && [map[0] + x * map[2], map[1] + y * map[3]];
  }

  /** @internal */
  override get isSink(): boolean {
    return true;
  }

  /** @internal */
  override disconnect(source: BaseNode): void {
    super.disconnect(source);
    if (!this.inputs[0]) this.layout.unwatch(this.watcher);
  }

  /** @internal */
  protected override checkContext(context: Context, source: BaseNode): void {
    super.checkContext(context, source);
    const { gl } = context.gpu.device;
    const { canvas } = gl as Partial<WebGL2RenderingContext>;
    if (!canvas)
      throw new FramepipeError('UNSUPPORTED', 'A headless context has no displays. Use capture().');
    const attributes = gl.getContextAttributes();
    if (attributes?.alpha && !attributes.premultipliedAlpha)
      throw new FramepipeError('UNSUPPORTED', 'A Display needs a WebGL context with premultipliedAlpha.');
    if (canvas !== this.canvas && !presenterOf(context).inletOf(this.canvas)) {
      throw new FramepipeError(
        'MIXED_CONTEXTS',
        `The Display's canvas is in use by another context than that of ${source.name}. Give the source that { context }, or use a fresh canvas.`,
      );
    }
  }

  /** @internal */
  protected describe([image]: Inputs): Description {
    if (!image) return {};
    const onCanvas = this.inCanvasSpace(image);
    if (!onCanvas) return { image };
    const { canvas, layout, rank, options } = this;
    const { resets } = layout;
    const { viewport, placed } = this.place(image);
    if (!liesWithin(placed, sizeOf(viewport)) && !isEmpty(viewport)) loadPartialRedraw();
    const isDormant = (): boolean => isEmpty(viewport) || (options.pauseOutOfView && layout.outOfView);
    const dormant = isDormant();
    const background = premultiply(options.background);
    const recipe = dormant
      ? composite({ name: 'display', size: [1, 1], fullSize: [1, 1], content: 'premultiplied', layers: [] })
      : framed(onCanvas, {
          name: 'display',
          size: sizeOf(viewport),
          placed,
          background,
          mirror: options.mirror,
          fromFloats: this.context!.precision === 'float16',
        });
    const check = (): void => {
      this.measure();
      this.servedBy = this.context;
      if (layout.resets !== resets || isDormant() !== dormant) this.invalidateStructure();
    };
    const shown = (time: number): void => void this.emit('frame', { time });
    const corner: Point = [viewport[0], viewport[1]];
    const presenter = presenterOf(this.context!);
    const output: Viewport = {
      kind: 'canvas',
      presenter,
      recipe,
      canvas,
      corner,
      rank,
      dormant,
      check,
      shown,
    };
    return { image, outputs: [output] };
  }

  /** Where the browser cannot show the context's space, there is nothing to draw until the conversion has loaded. */
  private inCanvasSpace(image: Recipe): Recipe | undefined {
    const context = this.context!;
    const { colorSpace } = presenterOf(context);
    if (colorSpace === context.colorSpace) return image;
    if (converter) return converter.convertSpace(image, context.colorSpace, colorSpace);
    lazy('colour profiles', import('../../color/convert.js')).then(
      (loaded) => ((converter = loaded), this.invalidateStructure()),
      (error: FramepipeError) => context.report(error),
    );
  }

  private measure(): void {
    this.layout.update(this.watcher, this.context!.gpu.device.maxTextureSize);
  }

  /** Canvas pixels for each CSS pixel, across and down. */
  private get density(): Size {
    const { canvas, layout } = this;
    return layout.box ? [canvas.width / layout.box[0], canvas.height / layout.box[1]] : [1, 1];
  }

  /** In the canvas's pixels: the viewport, and the picture within that. */
  private place({ fullSize }: Recipe): { viewport: Rect; placed: Rect } {
    const { fit, align, zoom, pan } = this.options;
    const { canvas, density } = this;
    const [x, y, width, height] = confine(this.options.viewport, UNIT_RECT);
    // Rounding edges, not sizes, leaves no gap between neighbours.
    const across = (share: number): number => Math.round(share * canvas.width + 1e-6);
    const down = (share: number): number => Math.round(share * canvas.height + 1e-6);
    const viewport = between(across(x), down(y), across(x + width), down(y + height));
    const [left, top, ...size] = fitRect(fullSize, sizeOf(viewport), fit, align, zoom);
    return {
      viewport,
      placed: [left + Math.round(pan[0] * density[0]), top + Math.round(pan[1] * density[1]), ...size],
    };
  }

  /** Where the source's origin lies and how large its pixels are, in CSS pixels. */
  private mapping(): Rect | undefined {
    const image = this.inputs[0]?.resolve().image;
    if (!image) return;
    this.measure();
    const { viewport, placed } = this.place(image);
    const [across, down] = this.density;
    const [start, width] = this.options.mirror ? [placed[0] + placed[2], -placed[2]] : [placed[0], placed[2]];
    return [
      (viewport[0] + start) / across,
      (viewport[1] + placed[1]) / down,
      width / image.fullSize[0] / across,
      placed[3] / image.fullSize[1] / down,
    ];
  }
}
