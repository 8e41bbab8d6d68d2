import { backgroundBlur, colorInvert } from 'framepipe/filters';
import { beauty, faceModel, personMask, personModel, runModel, trackFaces } from 'framepipe/vision';

/** All three run this file, which is MediaPipe's landscape selfie model. */
export const MODEL = '/twilio/selfie_segmentation_landscape.tflite';

const model = () => personModel({ runtime: '/mediapipe/tasks-vision', model: MODEL });

export function blur(camera) {
  const effect = camera.pipe(backgroundBlur());
  return personMask(camera, model()).pipe(effect);
}

export function retouch(camera) {
  const effect = camera.pipe(beauty({ smoothing: 0.7, lipstick: 0.4, slimming: 0.3 }));
  const mesh = '/mediapipe/face_mesh/face_mesh_solution_packed_assets.data';
  return trackFaces(camera, faceModel({ runtime: '/mediapipe/tasks-vision', model: mesh })).pipe(effect);
}

/** The floor: the model runs, and each pixel is read and written once. */
export function copy(camera) {
  runModel(camera, model());
  return camera.pipe(colorInvert());
}
