// Textures that the application made, on a context that it shares with us.
import { sameNumbers, type Size } from '../base/geometry.js';
import type { Device, Texture } from '../core/index.js';

/** Whether it can still be read. Binding one that is deleted, or not 2D, leaves the last texture bound, to be shown. */
export function isReadable(device: Device, handle: WebGLTexture): boolean {
  device.bindTexture(handle);
  return device.gl.getParameter(device.gl.TEXTURE_BINDING_2D) === handle;
}

/** Whether `handle`, which may be anything, is a 2D texture of this context. */
export function adopt(device: Device, handle: WebGLTexture): boolean {
  // Its maker may have changed any of GL's state.
  device.share();
  try {
    return device.use(() => device.gl.isTexture(handle) && isReadable(device, handle));
  } catch {
    return false;
  }
}

/** Asking is a round trip to the GPU's process. A texture that keeps its size is taken to keep its format. */
const encodings = new WeakMap<WebGLTexture, { size: Size; isSrgb: boolean }>();

/** Whether its format is an sRGB one. GL tells that only of a framebuffer's attachment. */
export function isSrgb(device: Device, handle: WebGLTexture, size: Size): boolean {
  const known = encodings.get(handle);
  if (known && sameNumbers(known.size, size)) return known.isSrgb;
  const { gl } = device;
  const target: Texture = { handle, size, format: 'rgba8' };
  const encoding = device.use((): unknown => {
    device.bindTarget(target);
    return gl.getFramebufferAttachmentParameter(
      gl.FRAMEBUFFER,
      gl.COLOR_ATTACHMENT0,
      gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
    );
  });
  gl.deleteFramebuffer(target.attachment!);
  encodings.set(handle, { size, isSrgb: encoding === gl.SRGB });
  return encoding === gl.SRGB;
}
