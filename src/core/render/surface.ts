import { resizeCanvas, type AnyCanvas, type AnyCanvas2D } from '../canvas.js';
import { wholeRect, type Point, type Size } from '../geometry.js';
import type { Device } from '../gpu/device.js';
import type { ViewOutput } from './output.js';

/** Draws a view at a point of the GL canvas, and says whether that worked. */
type Paint = (view: ViewOutput, origin: Point) => boolean;

/** How pixels get into a canvas that has no GL context. `null` if something else has claimed it. */
export function inletOf(
  canvas: AnyCanvas,
  preferTransfer: boolean,
): AnyCanvas2D | ImageBitmapRenderingContext | null {
  const [first, second] = preferTransfer
    ? (['bitmaprenderer', '2d'] as const)
    : (['2d', 'bitmaprenderer'] as const);
  const offer = (kind: typeof first): unknown => (canvas as OffscreenCanvas).getContext(kind);
  return (offer(first) ?? offer(second)) as ReturnType<typeof inletOf>;
}

/**
 * Serves any number of canvases from the one that has the GL context: each view is drawn on it and
 * moved off. Its own view comes last, in the same task, so the others never show on it.
 */
export function present(
  device: Device,
  views: readonly ViewOutput[],
  transfers: boolean,
  paint: Paint,
): void {
  const { canvas } = device.gl;
  const size: Size = [canvas.width, canvas.height];
  const others = views.filter((view) => view.canvas !== canvas);
  for (const view of others) {
    const [width, height] = view.recipe.size;
    // A transfer takes the whole canvas. For a copy it only has to be large enough.
    resizeCanvas(
      canvas,
      transfers ? [width, height] : [Math.max(width, canvas.width), Math.max(height, canvas.height)],
    );
    if (paint(view, [0, canvas.height - height])) deliver(canvas, view, transfers);
  }
  if (transfers) return;
  resizeCanvas(canvas, size);
  const covered = views.filter((view) => view.canvas === canvas && paint(view, [0, 0])).length > 0;
  if (others.length && !covered) device.clear(null, wholeRect(size), [0, 0, 0, 0]);
}

function deliver(from: AnyCanvas, { canvas, recipe: { size } }: ViewOutput, transfers: boolean): void {
  const inlet = inletOf(canvas, transfers)!;
  if ('drawImage' in inlet) return copy(from, inlet, size);
  if (transfers) return inlet.transferFromImageBitmap((from as OffscreenCanvas).transferToImageBitmap());
  // A canvas that another context once served takes nothing but bitmaps.
  const staging = new OffscreenCanvas(...size);
  copy(from, staging.getContext('2d')!, size);
  inlet.transferFromImageBitmap(staging.transferToImageBitmap());
}

function copy(from: AnyCanvas, to: AnyCanvas2D, size: Size): void {
  to.globalCompositeOperation = 'copy';
  to.drawImage(from, 0, 0, ...size, 0, 0, ...size);
}
