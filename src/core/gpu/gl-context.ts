import { createCanvas, type AnyCanvas } from '../../base/canvas.js';
import { FramepipeError } from '../../base/errors.js';
import { isWebKitGtk } from '../../media/webkit-gtk.js';

const ATTRIBUTES: WebGLContextAttributes = { antialias: false, depth: false, premultipliedAlpha: true };

function contextOf(canvas: AnyCanvas): WebGL2RenderingContext | null {
  return (canvas as OffscreenCanvas).getContext('webgl2', ATTRIBUTES);
}

/** On a canvas that nobody sees. Some WebKit builds have no WebGL2 offscreen. */
function privateContext(): WebGL2RenderingContext | null {
  if (typeof OffscreenCanvas === 'undefined' && typeof document === 'undefined') {
    throw new FramepipeError(
      'WEBGL_UNAVAILABLE',
      'importScripts' in globalThis
        ? 'This browser has no OffscreenCanvas, so a worker cannot draw. Use Framepipe on the page.'
        : "There is no canvas here. In Node, pass a { context } from createHeadlessContext() in 'framepipe/node'.",
    );
  }
  return (
    contextOf(createCanvas([1, 1])) ??
    (typeof document === 'undefined' ? null : contextOf(document.createElement('canvas')))
  );
}

export function openGl(canvas?: AnyCanvas): WebGL2RenderingContext {
  const gl = canvas ? contextOf(canvas) : privateContext();
  if (gl) return gl;
  throw new FramepipeError(
    'WEBGL_UNAVAILABLE',
    'The canvas gave no WebGL2 context. Check that the browser has WebGL2, and that the canvas has no other context.',
  );
}

/** Gives a context's slot back: a page has only about sixteen. */
export function closeGl(gl: WebGL2RenderingContext): void {
  gl.getExtension('WEBGL_lose_context')?.loseContext();
}

/** The longest side of a texture that can also be drawn into, with depth. It is 0 while the context is lost. */
export function longestSide(gl: WebGL2RenderingContext): number {
  return Math.min(
    gl.getParameter(gl.MAX_TEXTURE_SIZE) as number,
    gl.getParameter(gl.MAX_RENDERBUFFER_SIZE) as number,
    ...((gl.getParameter(gl.MAX_VIEWPORT_DIMS) as Int32Array | null) ?? []),
  );
}

/** WebKitGTK calls every renderer an Apple GPU, and its video suits the paths of a software one. */
export function isSoftwareRenderer(gl: WebGL2RenderingContext): boolean {
  const named = String(gl.getParameter(gl.RENDERER));
  // Firefox names it there, and warns of the extension.
  const unmasked = named.startsWith('WebKit') && gl.getExtension('WEBGL_debug_renderer_info');
  const name = unmasked ? String(gl.getParameter(unmasked.UNMASKED_RENDERER_WEBGL)) : named;
  return /swiftshader|llvmpipe|softpipe|software|basic render/i.test(name) || isWebKitGtk();
}

/**
 * Call this after an allocation, with what takes it back. One that fails throws nothing, and leaves an object that
 * reads as zeros. Asking is a round trip to the GPU's process, so it is not for every frame.
 */
export function checkMemory(gl: WebGL2RenderingContext, undo: () => void): void {
  for (let error; (error = gl.getError());) {
    if (error !== gl.OUT_OF_MEMORY) continue;
    undo();
    throw new FramepipeError('TOO_LARGE', 'The GPU is out of memory. Use smaller images, or fewer.');
  }
}

export const isWebGl2 = (value: unknown): value is WebGL2RenderingContext => 'texStorage2D' in Object(value);
