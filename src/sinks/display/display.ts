import { isCanvas, type AnyCanvas } from '../../core/canvas.js';
import type { Context } from '../../core/context.js';
import { FramepipeError, show } from '../../core/errors.js';
import {
  confine,
  fitRect,
  FITS,
  premultiply,
  sameNumbers,
  sizeOf,
  toUv,
  wholeRect,
  type Color,
  type Fit,
  type Size,
} from '../../core/geometry.js';
import { GraphNode } from '../../core/graph/node.js';
import type { Description, Inputs, Vertex } from '../../core/graph/vertex.js';
import { checkOptions, withChanges, type Params, type ParamSpecs } from '../../core/params.js';
import { composite, createStage } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';
import { inletOf } from '../../core/render/surface.js';

const OPTIONS = {
  fit: { type: 'choice', options: FITS, default: 'contain' },
  background: { type: 'color', default: [0, 0, 0, 0] },
} as const satisfies ParamSpecs;

export interface DisplayOptions {
  /** Default `contain`. */
  fit?: Fit;
  /** Shows around and through the picture. Default transparent. */
  background?: Color;
}

export interface DisplayEvents {
  /** After each draw, with the time of the newest source frame in it, in seconds. */
  frame: [frame: { time: number }];
}

/** Shows a node on a canvas. On the context's own canvas it draws with no copy. */
export class Display extends GraphNode<DisplayEvents> {
  private options: Params<typeof OPTIONS>;

  constructor(
    readonly canvas: AnyCanvas,
    options: DisplayOptions = {},
  ) {
    super('Display', 1);
    if (!isCanvas(canvas))
      throw new FramepipeError('INVALID_ARGUMENT', `Display was given ${show(canvas)}. Pass a canvas.`);
    this.options = checkOptions('Display', OPTIONS, options);
  }

  set(changes: DisplayOptions): this {
    this.checkUsable();
    this.options = withChanges('Display', OPTIONS, this.options, changes, 'INVALID_ARGUMENT');
    this.reshape();
    return this;
  }

  /** @internal */
  override get isSink(): boolean {
    return true;
  }

  /** @internal */
  protected override checkContext(context: Context, source: Vertex): void {
    super.checkContext(context, source);
    const { canvas } = context.gpu.device.gl as Partial<WebGL2RenderingContext>;
    if (!canvas)
      throw new FramepipeError('UNSUPPORTED', 'A headless context has no displays. Use capture().');
    if (canvas !== this.canvas && !inletOf(this.canvas, context.renderer.transfersFrames)) {
      throw new FramepipeError(
        'MIXED_CONTEXTS',
        `The Display's canvas is in use by another context than that of ${source.name}. Give the source that { context }, or use a fresh canvas.`,
      );
    }
  }

  /** @internal */
  protected describe([image]: Inputs): Description {
    if (!image) return {};
    const { canvas } = this;
    const size: Size = [canvas.width, canvas.height];
    if (size.includes(0)) return { image };
    const check = (): void => {
      if (!sameNumbers(size, [canvas.width, canvas.height])) this.reshape();
    };
    const shown = (time: number): void => void this.emit('frame', { time });
    return { image, outputs: [{ kind: 'view', recipe: this.frame(image, size), canvas, check, shown }] };
  }

  private frame(image: Recipe, size: Size): Recipe {
    const background = premultiply(this.options.background);
    const placed = fitRect(image.fullSize, size, this.options.fit);
    const at = confine(placed, wholeRect(size));
    const window = sameNumbers(at, placed)
      ? undefined
      : toUv([at[0] - placed[0], at[1] - placed[1], at[2], at[3]], sizeOf(placed));
    const showsThrough = image.content !== 'opaque' && background[3] !== 0;
    const stage = createStage({
      name: 'display',
      size: sizeOf(at),
      inputs: { image: { image, window } },
      presents: true,
      format: 'rgba8',
      alpha: 'premultiplied',
      uniforms: { background },
      glsl: showsThrough ? 'return image + background * (1.0 - image.a);' : undefined,
    });
    const covers = sameNumbers(at, wholeRect(size));
    const layers = [{ stage, at }];
    return composite({
      name: 'Display',
      size,
      fullSize: size,
      content: 'premultiplied',
      layers,
      background: covers ? undefined : background,
    });
  }
}
