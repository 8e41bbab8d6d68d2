import type { Size } from './geometry.js';

/** A canvas on a page, or off it. */
export type AnyCanvas = HTMLCanvasElement | OffscreenCanvas;
export type AnyCanvas2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export function isCanvas(value: unknown): value is AnyCanvas {
  return typeof (value as AnyCanvas | undefined)?.getContext === 'function';
}

/** A canvas that nobody sees. Safari has had `OffscreenCanvas` only since 16.4. */
export function createCanvas([width, height]: Size): AnyCanvas {
  return typeof OffscreenCanvas === 'undefined'
    ? Object.assign(document.createElement('canvas'), { width, height })
    : new OffscreenCanvas(width, height);
}

export function createCanvas2D(size: Size, settings?: CanvasRenderingContext2DSettings): AnyCanvas2D {
  return (createCanvas(size) as OffscreenCanvas).getContext('2d', settings)!;
}

/** Setting a canvas's side reallocates it even when the value is the same. */
export function resizeCanvas(canvas: AnyCanvas, [width, height]: Size): void {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}

let showsP3: boolean | undefined;

/** Whether pixels keep Display P3 on every way into WebGL and out of it. */
export function canShowP3(): boolean {
  return (showsP3 ??=
    'unpackColorSpace' in WebGL2RenderingContext.prototype &&
    createCanvas2D([1, 1], { colorSpace: 'display-p3' }).getImageData(0, 0, 1, 1).colorSpace ===
      'display-p3');
}
