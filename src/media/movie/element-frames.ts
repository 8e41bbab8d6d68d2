import { isSubsampled, optionsFor, type StreamFormat } from '../decode/stream.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import { hasYuvPlanes } from '../frames/drawables.js';
import { ElementImporter } from '../frames/element-importer.js';
import { FrameImporter } from '../frames/frame-importer.js';
import type { FrameOptions } from '../frames/frame-init.js';
import type { Uploading, UploadTarget } from '../frames/upload-target.js';
import {
  correctionFrom,
  needsOwnProbe,
  probeColor,
  probeStream,
  type ColorProbe,
  type FirstPixel,
} from './element-probe.js';
import type { MovieFile } from './movie-file.js';

/** Takes the frame that a `<video>` holds at the call. */
export type Grab = (video: HTMLVideoElement) => Promise<DecodedFrame>;

/** Has a `<video>` show a file's first frame to `grab`. */
type GrabFirst = (file: MovieFile, grab: Grab) => Promise<void>;

/** By whether there is a GPU, since that decides how an element is uploaded. */
const probes = new Map<boolean, Promise<ColorProbe>>();

/** As a decoder's frames are taken, where the browser has planes to give. Else its conversion is corrected. */
export function grabberFor(
  { format }: MovieFile,
  { target, videoFrames }: Uploading,
  grabFirst: GrabFirst,
): Grab {
  // Only a decoder can be told which matrix to use.
  const frames = new FrameImporter(
    { target, videoFrames: videoFrames === 'whole' ? 'auto' : videoFrames },
    'element',
  );
  const elements = new ElementImporter(target);
  let correction: Promise<FrameOptions> | undefined;
  let mayHavePlanes = 'VideoFrame' in globalThis;
  return async (video) => {
    const frame = mayHavePlanes ? new VideoFrame(video) : undefined;
    try {
      // Planes are as the decoder left them, however the element is turned.
      if (frame && hasYuvPlanes(frame)) return await frames.take(frame, optionsFor(format, frame));
    } finally {
      frame?.close();
    }
    mayHavePlanes = false;
    const { displayWidth, displayHeight, rotation, flip } = format.presentation;
    const taken = elements.take(video, { displayWidth, displayHeight });
    const centredChroma =
      target.isGpu && !rotation && !flip && isSubsampled(format) && !format.hasAlphaStream;
    correction ??= correctionFor(format, target, grabFirst);
    return { ...taken, init: { ...taken.init, centredChroma, ...(await correction) } };
  };
}

async function correctionFor(
  format: StreamFormat,
  target: UploadTarget,
  grabFirst: GrabFirst,
): Promise<FrameOptions> {
  const { isGpu } = target;
  const firstPixel: FirstPixel = async (file) => {
    let uploaded: Uint8ClampedArray | undefined;
    await grabFirst(file, (video) => {
      const frame = new ElementImporter(target).take(video);
      uploaded = target.tryUpload({ drawable: frame.pixels }, [video.videoWidth, video.videoHeight])?.data;
      // The context is lost, which the next movie's need not be.
      if (!uploaded) probes.delete(isGpu);
      return Promise.resolve(frame);
    });
    return uploaded!;
  };
  if (!probes.has(isGpu)) probes.set(isGpu, probeColor(firstPixel));
  const probe = await probes.get(isGpu)!;
  return correctionFrom(
    probe,
    format,
    needsOwnProbe(format) ? await probeStream(format, firstPixel) : undefined,
  );
}
