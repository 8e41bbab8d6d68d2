import type { ImportFrame } from '../decode/stream.js';
import { drawableInit, hasYuvPlanes, planesInit } from '../frames/drawables.js';
import type { FrameOptions } from '../frames/frame-init.js';
import { SpareBuffers } from '../spare-buffers.js';

/** What to say of a frame that the browser converts, so that it looks as its planes would have. */
export type Correct = (frame: VideoFrame) => Promise<FrameOptions>;

/** Takes one stream's frames as planes. If they have none, or with `whole`, the browser converts them. */
export function frameImporter(videoFrames: 'planes' | 'whole' | undefined, correct?: Correct): ImportFrame {
  const buffers = new SpareBuffers();
  let correction: Promise<FrameOptions> | undefined;
  return async (frame, options) => {
    try {
      // WebKit draws the wrong part of a frame that is cropped at its left or top.
      const isOffset = frame.visibleRect?.x || frame.visibleRect?.y;
      if ((videoFrames === 'whole' && !isOffset) || !hasYuvPlanes(frame)) {
        const init = { ...drawableInit(frame, options), ...(await (correction ??= correct?.(frame))) };
        const pixels = frame.clone();
        return { init, pixels, close: () => pixels.close() };
      }
      const pixels = buffers.take(frame.allocationSize());
      const init = { ...planesInit(frame, options), layout: await frame.copyTo(pixels) };
      return { init, pixels, close: () => buffers.give(pixels.buffer) };
    } finally {
      frame.close();
    }
  };
}
