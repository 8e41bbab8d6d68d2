// What only a scene's layers ask of the device. Functions rather than methods, so that other pages leave them out.
import type { Rect } from '../../base/geometry.js';
import type { Device, Texture } from './device.js';
import { checkMemory } from './gl-context.js';

/** Gives the target a depth buffer with nothing in it. */
export function clearDepth(device: Device, target: Texture): void {
  const { gl } = device;
  device.bindTarget(target);
  if (!target.depth) {
    const depth = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, depth);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT24, ...target.size);
    checkMemory(gl, () => gl.deleteRenderbuffer(depth));
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, depth);
    target.depth = depth;
  }
  device.state.depth('write');
  gl.clearDepth(1);
  gl.clear(gl.DEPTH_BUFFER_BIT);
}

/** Copies `area` to the same place in another texture. */
export function copyArea(device: Device, from: Texture, to: Texture, area: Rect): void {
  device.bindTarget(from);
  device.bindTexture(to.handle);
  device.gl.copyTexSubImage2D(device.gl.TEXTURE_2D, 0, area[0], area[1], ...area);
}
