/** Each track's latest exposure. A camera may refuse one while it is taking another. */
const exposures = new WeakMap<MediaStreamTrack, Promise<unknown>>();

/** A file from the camera's whole sensor. There is none from a screen, or where the browser takes no stills. */
export function largestStill(track: MediaStreamTrack): Promise<Blob | undefined> {
  const still = Promise.resolve(exposures.get(track)).then(() => expose(track));
  exposures.set(
    track,
    still.then(() => undefined),
  );
  return still;
}

async function expose(track: MediaStreamTrack): Promise<Blob | undefined> {
  // A still comes from the sensor, which sees even while its track is turned off.
  if (!track.enabled) return undefined;
  try {
    const camera = new ImageCapture(track);
    const { imageWidth, imageHeight } = await camera.getPhotoCapabilities();
    return await camera.takePhoto({ imageWidth: imageWidth?.max, imageHeight: imageHeight?.max });
  } catch {
    return undefined;
  }
}
