import type { DecodedFrame } from './decoded-frame.js';
import { drawableInit, planesInit } from './drawables.js';
import type { FrameOptions } from './frame-init.js';

/**
 * A frame for the browser to convert, laid out as its planes would be: our shader turns and stretches it. Browsers
 * disagree on how to upload one that needs either. The caller's frame stays the caller's.
 */
export function wholeFrame(frame: VideoFrame, options: FrameOptions): DecodedFrame & { pixels: VideoFrame } {
  const upright = planesInit(frame, options);
  const { codedWidth: displayWidth, codedHeight: displayHeight } = upright;
  const { rotation = 0, flip = false } = frame as FrameOptions;
  // A new frame's turn is added to its source's, so this one cancels it.
  const undone = { displayWidth, displayHeight, rotation: flip ? rotation : -rotation, flip };
  const isBare =
    !rotation && !flip && frame.displayWidth === displayWidth && frame.displayHeight === displayHeight;
  const bare = isBare ? frame.clone() : new VideoFrame(frame, undone);
  const spoilt = [spoils(displayWidth, frame.codedWidth), spoils(displayHeight, frame.codedHeight)] as const;
  return { init: { ...drawableInit(bare, upright), spoilt }, pixels: bare, close: () => bare.close() };
}

/** The rest of a macroblock is decoded, and is like the picture. What lies beyond the last one may be anything. */
function spoils(visible: number, coded: number): number {
  return Number(coded > visible && visible % 16 === 0);
}
