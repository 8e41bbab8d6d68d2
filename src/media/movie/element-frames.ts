import { isSubsampled, optionsFor, type StreamFormat } from '../decode/stream.js';
import { Findings } from '../findings.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import { hasYuvPlanes } from '../frames/drawables.js';
import { ElementImporter } from '../frames/element-importer.js';
import { FrameImporter } from '../frames/frame-importer.js';
import type { FrameOptions } from '../frames/frame-init.js';
import type { Uploading, UploadTarget } from '../frames/upload-target.js';
import { correctionFrom, needsOwnProbe, probeColor, probeStream, type FirstPixel } from './element-probe.js';
import type { MovieFile } from './movie-file.js';

/** Takes the frame that a `<video>` holds at the call. */
export type Grab = (video: HTMLVideoElement) => Promise<DecodedFrame>;

/** Has a `<video>` show a file's first frame to `grab`. */
type GrabFirst = (file: MovieFile, grab: Grab) => Promise<void>;

/** By the kind of clip, and by whether there is a GPU, since that decides how an element is uploaded. */
const findings = /* @__PURE__ */ new Findings();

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
      if (!uploaded) findings.clear();
      return Promise.resolve(frame);
    });
    return uploaded!;
  };
  const { config, tags } = format;
  const probe = await findings.of([isGpu], () => probeColor(firstPixel));
  const kind = [isGpu, config.codec, config.codedHeight, tags];
  const own = needsOwnProbe(format)
    ? await findings.of(kind, () => probeStream(format, firstPixel))
    : undefined;
  return correctionFrom(probe ?? {}, format, own);
}
