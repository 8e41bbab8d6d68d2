import { resizeCanvas, type AnyCanvas, type AnyCanvas2D } from '../canvas.js';
import { sameNumbers, type Point, type Size } from '../geometry.js';
import type { Device } from '../gpu/device.js';
import type { ViewOutput } from './output.js';

/** Draws a view at a point of the GL canvas, and says whether that worked. */
type Paint = (view: ViewOutput, origin: Point) => boolean;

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

/** The views that can be seen on each canvas, from the bottom up. */
export function byCanvas(views: readonly ViewOutput[]): Map<AnyCanvas, ViewOutput[]> {
  const groups = new Map<AnyCanvas, ViewOutput[]>();
  for (const view of views.filter(({ dormant }) => !dormant).sort((a, b) => a.rank - b.rank)) {
    if (!groups.has(view.canvas)) groups.set(view.canvas, []);
    groups.get(view.canvas)!.push(view);
  }
  return groups;
}

/**
 * Serves any number of canvases from the one that has the GL context: each view is drawn on it and
 * moved off. Its own view comes last, in the same task, so the others never show on it.
 */
export function present(
  device: Device,
  groups: ReadonlyMap<AnyCanvas, readonly ViewOutput[]>,
  transfers: boolean,
  paint: Paint,
): void {
  const { gl } = device;
  const { canvas } = gl;
  const size: Size = [canvas.width, canvas.height];
  const paintAll = (group: readonly ViewOutput[], [width, height]: Size): boolean => {
    if (group.length > 1 || !sameNumbers(group[0]?.recipe.size, [width, height])) clear(device);
    const painted = (view: ViewOutput): boolean =>
      paint(view, [view.corner[0], canvas.height - view.corner[1] - view.recipe.size[1]]);
    return group.filter(painted).length > 0;
  };
  for (const [other, group] of groups) {
    if (other === canvas) continue;
    const { width, height } = other;
    // For a copy the canvas only has to be large enough. A transfer takes all of it, and so must a copy from one that
    // is too large for its drawing buffer.
    if (!transfers) resizeCanvas(canvas, [Math.max(width, canvas.width), Math.max(height, canvas.height)]);
    if (transfers || gl.drawingBufferWidth < canvas.width || gl.drawingBufferHeight < canvas.height)
      resizeCanvas(canvas, [width, height]);
    if (paintAll(group, [width, height]) && device.alive) deliver(canvas, other, transfers);
  }
  if (transfers) return;
  const own = groups.get(canvas);
  const servedOthers = groups.size > Number(!!own);
  if (servedOthers) resizeCanvas(canvas, size);
  if (!paintAll(own ?? [], size) && servedOthers) clear(device);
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
