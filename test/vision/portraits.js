// Where the suite's server has MediaPipe, its models and the portraits.
export const RUNTIME = '/mediapipe/tasks-vision';
export const SELFIE = '/mediapipe/selfie_segmentation/selfie_segmentation_landscape.tflite';
export const PORTRAITS = { astronaut: '/portraits/astronaut.png', hopper: '/portraits/grace_hopper.jpg' };

/** Eileen Collins at 512×512, or Grace Hopper at 512×600. */
export async function portrait(name) {
  return createImageBitmap(await (await fetch(PORTRAITS[name])).blob());
}
