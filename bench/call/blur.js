import { backgroundBlur } from 'framepipe/filters';
import { personMask, personModel } from 'framepipe/vision';

/** All three run this file, which is MediaPipe's landscape selfie model. */
export const MODEL = '/twilio/selfie_segmentation_landscape.tflite';

export function blur(camera) {
  const effect = camera.pipe(backgroundBlur());
  return personMask(camera, personModel({ runtime: '/mediapipe/tasks-vision', model: MODEL })).pipe(effect);
}
