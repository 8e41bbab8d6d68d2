import type { DecodedFrame } from './decoded-frame.js';
import { drawableInit, planesInit } from './drawables.js';
import type { FrameOptions } from './frame-init.js';

/**
 * A frame for the browser to convert, laid out as its planes would be: our shader turns and stretches it. Browsers
 * disagree on how to upload one that needs either. The caller's frame stays the caller's.
 */
export function wholeFrame(frame: VideoFrame, options: FrameOptions): DecodedFrame & { pixels: VideoFrame } {
  const upright = planesInit(frame, options);
  const { rotation = 0, flip = false } = frame as FrameOptions;
  const bare = new VideoFrame(frame, {
    displayWidth: upright.codedWidth,
    displayHeight: upright.codedHeight,
    // These add to the frame's own, and so cancel them.
    ...{ rotation: flip ? rotation : -rotation, flip },
  });
  return { init: drawableInit(bare, upright), pixels: bare, close: () => bare.close() };
}
