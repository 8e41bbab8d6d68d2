/** A file from the camera's whole sensor. There is none from a screen, or where the browser takes no stills. */
export async function largestStill(track: MediaStreamTrack): Promise<Blob | undefined> {
  try {
    const camera = new ImageCapture(track);
    const { imageWidth, imageHeight } = await camera.getPhotoCapabilities();
    return await camera.takePhoto({ imageWidth: imageWidth?.max, imageHeight: imageHeight?.max });
  } catch {
    return undefined;
  }
}
