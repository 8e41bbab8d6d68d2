import { resizeCanvas, type AnyCanvas } from '../../base/canvas.js';
import { sameNumbers, wholeRect, type Size } from '../../base/geometry.js';
import { Run, stored, type Context, type Framebuffer, type Plan, type Recipe } from '../../core/index.js';
import { framed } from '../../readback/letterbox.js';
import { presenterOf } from '../display/presenter.js';

/**
 * Whether frames should leave a context by a canvas, which encoders take with no readback. A software rasteriser packs
 * YUV faster than the browser converts it, and a canvas that others draw on is not ours to paint over.
 */
export function leavesByCanvas({ gpu: { device }, isPrivate }: Context): boolean {
  return !device.isSoftware && (isPrivate || !device.isShared);
}

/** Moves pictures from framebuffers to a 2D canvas, over black, without leaving the GPU. */
export class CanvasOutlet {
  private picture?: Framebuffer;
  private copy?: { readonly context: Context; readonly root: Recipe; readonly plan: Plan };

  constructor(readonly canvas: AnyCanvas) {}

  /** Call it from an output's callback, or else follow it with `deliverFrames`. */
  paint(context: Context, picture: Framebuffer): void {
    const { gpu } = context;
    const { size } = picture.texture;
    gpu.device.checkAlive();
    if (this.copy?.context !== context || !sameNumbers(this.copy.root.size, size))
      this.copy = this.planCopy(context, size);
    const { root, plan } = this.copy;
    this.picture = picture;
    resizeCanvas(this.canvas, size);
    const run = new Run(gpu, plan, [root]);
    run.execute(() => presenterOf(context).paint(this.canvas, root, (origin) => run.show(root, origin)));
  }

  private planCopy(context: Context, size: Size): NonNullable<CanvasOutlet['copy']> {
    const provider = { fetch: () => this.picture!.retain() };
    const image = stored({ name: 'frame', size, content: 'premultiplied', provider });
    const root = framed(image, { name: 'outlet', size, placed: wholeRect(size), background: [0, 0, 0, 1] });
    return { context, root, plan: context.renderer.planFor([root]) };
  }
}
