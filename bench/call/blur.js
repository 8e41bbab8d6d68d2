import { backgroundBlur, colorInvert } from 'framepipe/filters';
import { personMask, personModel, runModel } from 'framepipe/vision';

/** All three run this file, which is MediaPipe's landscape selfie model. */
export const MODEL = '/twilio/selfie_segmentation_landscape.tflite';

const model = () => personModel({ runtime: '/mediapipe/tasks-vision', model: MODEL });

export function blur(camera) {
  const effect = camera.pipe(backgroundBlur());
  return personMask(camera, model()).pipe(effect);
}

/** The floor: the model runs, and each pixel is read and written once. */
export function copy(camera) {
  runModel(camera, model());
  return camera.pipe(colorInvert());
}
