import { contextLostError } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import { isHidden, nextMessage, nextTask } from '../base/tasks.js';
import { bytesOf, checkMemory, type Device, type Framebuffer, type Texture } from '../core/index.js';

export type PixelArray = Uint8Array<ArrayBuffer> | Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer>;

/** In Node, a read this small is done before a timer could fire. */
const SMALL_BYTES = 2 ** 19;
/** Video frames, up to 4K, are read too often to ask each time whether there was memory for them. */
const CHECKED_BYTES = 2 ** 25;
const PAGE_BYTES = 4096;

function formatOf(gl: WebGL2RenderingContext, pixels: PixelArray): [format: number, type: number] {
  if (pixels instanceof Uint32Array) return [gl.RGBA_INTEGER, gl.UNSIGNED_INT];
  return [gl.RGBA, pixels instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE];
}

/** Reads the bound framebuffer and waits for the GPU. */
export function readNow(gl: WebGL2RenderingContext, size: Size, into: PixelArray): void {
  gl.readPixels(0, 0, ...size, ...formatOf(gl, into), into);
}

/** Reads a texture as it is now. It may be reused as soon as this returns, before the promise settles. */
export async function readTexture(
  device: Device,
  texture: Texture,
  into: PixelArray,
  blocks = false,
): Promise<void> {
  await device.use(() => {
    device.bindTarget(texture);
    // A hidden tab has nothing to keep smooth, and would take a second or two to notice a fence.
    return blocks || device.headless || isHidden()
      ? readNow(device.gl, texture.size, into)
      : readLater(device, texture.size, into);
  });
  device.checkAlive();
}

/**
 * Calls `read` when it need not wait for the draw, and holds the framebuffer until then. headless-gl has no pixel
 * buffers, and a read that blocks would hold up the decoders and encoders that this thread feeds.
 */
export async function onceDrawn<T>(
  device: Device,
  framebuffer: Framebuffer,
  read: () => Promise<T>,
): Promise<T> {
  if (!device.headless || bytesOf(framebuffer.texture) <= SMALL_BYTES) return read();
  framebuffer.retain();
  try {
    await caughtUp(device);
    return await read();
  } finally {
    framebuffer.release();
  }
}

/** Resolves when the GPU has done all that it has been asked so far. */
async function caughtUp(device: Device): Promise<void> {
  const { gl } = device;
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  if (!fence) throw contextLostError();
  gl.flush();
  try {
    await nextTask();
    // Chromium looks at its fences after each flush, and otherwise only every 2 ms.
    if (!device.headless) {
      gl.flush();
      await nextMessage();
    }
    const isPending = (): boolean =>
      !isHidden() && gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED;
    // A browser spaces a run of timers out to 4 ms. Asking more often would take a fifth of a slow device's CPU.
    for (device.checkAlive(); isPending(); device.checkAlive())
      await new Promise((resolve) => setTimeout(resolve, 1));
  } finally {
    // A headless context throws at any call once it is destroyed, and a restored one disowns what came before.
    if (device.alive || (!device.headless && gl.isSync(fence))) gl.deleteSync(fence);
  }
}

/** Hands the pixels of the bound framebuffer over once the GPU has caught up. */
async function readLater(device: Device, size: Size, into: PixelArray): Promise<void> {
  const { gl } = device;
  // Given a used buffer, Chromium warns, and drops the copy that lets it answer without a stall.
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  gl.bufferData(gl.PIXEL_PACK_BUFFER, into.byteLength, gl.STREAM_READ);
  if (into.byteLength > CHECKED_BYTES) checkMemory(gl, () => gl.deleteBuffer(buffer));
  gl.readPixels(0, 0, ...size, ...formatOf(gl, into), 0);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  try {
    const waiting = caughtUp(device);
    // New memory is mapped when it is first written, which can be done while the GPU works.
    for (let at = 0; at < into.length; at += PAGE_BYTES / into.BYTES_PER_ELEMENT) into[at] = 0;
    await waiting;
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, into);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  } finally {
    if (device.alive || gl.isBuffer(buffer)) gl.deleteBuffer(buffer);
  }
}
