import type { Context } from '../../core/index.js';
import type { Uploading, UploadTarget, VideoFrames } from '../../media/frames/upload-target.js';
import { readNow } from '../../readback/read-texture.js';

const targets = new WeakMap<Context, UploadTarget>();

export function uploadingTo(context: Context, videoFrames: VideoFrames): Uploading {
  return { target: uploadTargetOf(context), videoFrames };
}

/** The same one for all of a context's sources, so that they share what is found out about the browser. */
export function uploadTargetOf(context: Context): UploadTarget {
  const target: UploadTarget = targets.get(context) ?? {
    get isGpu() {
      return !context.gpu.device.isSoftware;
    },
    tryUpload(texels, size) {
      const { device, cache } = context.gpu;
      if (!device.alive) return;
      const [width, height] = size;
      const data = new Uint8ClampedArray(4 * width * height);
      const uploaded = cache.upload(size, 'video', texels);
      device.use(() => {
        device.bindTarget(uploaded.texture);
        readNow(device.gl, size, new Uint8Array(data.buffer));
      });
      uploaded.release();
      return device.alive ? { width, height, data } : undefined;
    },
  };
  targets.set(context, target);
  return target;
}
