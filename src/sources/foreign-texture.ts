// Textures that the application made, on a context that it shares with us.
import type { Device } from '../core/index.js';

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
