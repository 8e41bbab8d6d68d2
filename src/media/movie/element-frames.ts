import { hasYuvPlanes, planesInit } from '../frames/drawables.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import type { FrameOptions } from '../frames/frame-init.js';
import { VideoPainter } from '../frames/video-element.js';
import { correctionFor } from './correction.js';
import type { Habits } from './habits.js';
import type { MovieFile } from './movie-file.js';

/** Takes the frame that a `<video>` holds at the call. */
export type Grab = (video: HTMLVideoElement) => Promise<DecodedFrame>;

/** As planes where the browser gives them, so that the colour is ours. Else its conversion is corrected. */
export function grabberFor(file: MovieFile, habits: () => Promise<Habits>): Grab {
  const { upright } = file;
  const painter = new VideoPainter();
  let correction: Promise<FrameOptions> | undefined;
  return async (video) => {
    const frame = 'VideoFrame' in globalThis ? new VideoFrame(video) : undefined;
    try {
      // Planes are as the decoder left them, however the element is turned.
      if (frame && hasYuvPlanes(frame)) {
        const pixels = new Uint8Array(frame.allocationSize());
        const init = { ...planesInit(frame, upright), layout: await frame.copyTo(pixels) };
        return { init, pixels, close: () => {} };
      }
    } finally {
      frame?.close();
    }
    const { displayWidth, displayHeight } = upright;
    const painted = painter.paint(video, { displayWidth, displayHeight });
    correction ??= habits().then((seen) => correctionIn(file, seen));
    return { ...painted, init: { ...painted.init, ...(await correction) } };
  };
}

async function correctionIn(file: MovieFile, { untagged, hdr }: Habits): Promise<FrameOptions> {
  // Firefox has another decoder for WebM with alpha, and that one guesses a matrix by size, as we do.
  if (untagged && (await file.video.canBeTransparent())) untagged = { ...untagged, matrix: 'smpte170m' };
  return correctionFor(file, await file.video.getColorSpace(), { untagged, hdr });
}
