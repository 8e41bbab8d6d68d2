import { resizeCanvas, type AnyCanvas, type AnyCanvas2D } from '../../base/canvas.js';
import { sameNumbers, type Point, type Size } from '../../base/geometry.js';
import type { Device } from '../gpu/device.js';
import type { CanvasOutput } from './output.js';

/** Draws a view at a point of the GL canvas, and says whether that worked. */
type Paint = (view: CanvasOutput, origin: Point) => boolean;

/** How pixels get into a canvas that has no GL context. `null` if something else has claimed it. */
export function inletOf(
  canvas: AnyCanvas,
  preferTransfer: boolean,
): AnyCanvas2D | ImageBitmapRenderingContext | null {
  // Firefox moves a bitmap more slowly than it copies a canvas.
  const [first, second] =
    preferTransfer && !navigator.userAgent.includes('Firefox/')
      ? (['bitmaprenderer', '2d'] as const)
      : (['2d', 'bitmaprenderer'] as const);
  const offer = (kind: typeof first): unknown => (canvas as OffscreenCanvas).getContext(kind);
  return (offer(first) ?? offer(second)) as ReturnType<typeof inletOf>;
}

/** A canvas, and the views that can be seen on it, from the bottom up. */
export interface Surface {
  readonly canvas: AnyCanvas;
  readonly views: CanvasOutput[];
  /** It is the one with the GL context. */
  readonly own: boolean;
}

export function surfacesOf(views: readonly CanvasOutput[], { gl }: Device): Surface[] {
  const surfaces = new Map<AnyCanvas, Surface>();
  for (const view of views.filter(({ dormant }) => !dormant).sort((a, b) => a.rank - b.rank)) {
    const { canvas } = view;
    if (!surfaces.has(canvas)) surfaces.set(canvas, { canvas, views: [], own: canvas === gl.canvas });
    surfaces.get(canvas)!.views.push(view);
  }
  return [...surfaces.values()];
}

/**
 * Serves any number of canvases from the one that has the GL context: each view is drawn on it and
 * moved off. Its own view comes last, in the same task, so the others never show on it.
 */
export function present(
  device: Device,
  surfaces: readonly Surface[],
  transfers: boolean,
  paint: Paint,
): void {
  const { gl } = device;
  const { canvas } = gl;
  const size: Size = [canvas.width, canvas.height];
  let ownViews: readonly CanvasOutput[] = [];
  let servedOthers = false;
  surfaces.forEach(({ canvas: other, views, own }) => {
    if (own) return void (ownViews = views);
    servedOthers = true;
    const { width, height } = other;
    // For a copy the canvas only has to be large enough. A transfer takes all of it, and so must a copy from one that
    // is too large for its drawing buffer.
    if (!transfers) resizeCanvas(canvas, [Math.max(width, canvas.width), Math.max(height, canvas.height)]);
    if (transfers || gl.drawingBufferWidth < canvas.width || gl.drawingBufferHeight < canvas.height)
      resizeCanvas(canvas, [width, height]);
    if (paintAll(device, views, [width, height], canvas.height, paint) && device.alive)
      deliver(canvas, other, transfers);
  });
  if (transfers) return;
  if (servedOthers) resizeCanvas(canvas, size);
  if (!paintAll(device, ownViews, size, size[1], paint) && servedOthers) clear(device);
}

/** Draws a surface of `size` in the top left of the GL canvas, and says whether any view worked. */
function paintAll(
  device: Device,
  views: readonly CanvasOutput[],
  size: Size,
  top: number,
  paint: Paint,
): boolean {
  if (views.length > 1 || !sameNumbers(views[0]?.recipe.size, size)) clear(device);
  return views.reduce(
    (any, view) => paint(view, [view.corner[0], top - view.corner[1] - view.recipe.size[1]]) || any,
    false,
  );
}

function clear(device: Device): void {
  const { width, height } = device.gl.canvas;
  device.clear(null, [0, 0, width, height], [0, 0, 0, 0]);
}

/** Makes a canvas that has been served transparent. */
export function wipe(device: Device, canvas: AnyCanvas): void {
  if (canvas === device.gl.canvas) {
    if (device.alive) clear(device);
    return device.yield();
  }
  const inlet = inletOf(canvas, false)!;
  if ('drawImage' in inlet) inlet.clearRect(0, 0, canvas.width, canvas.height);
  else inlet.transferFromImageBitmap(null);
}

function deliver(from: AnyCanvas, canvas: AnyCanvas, transfers: boolean): void {
  const size: Size = [canvas.width, canvas.height];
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
  // Browsers disagree on what a part of a canvas is if its drawing buffer is smaller.
  if (sameNumbers(size, [from.width, from.height])) to.drawImage(from, 0, 0, ...size);
  else to.drawImage(from, 0, 0, ...size, 0, 0, ...size);
}
