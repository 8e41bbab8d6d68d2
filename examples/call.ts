import { createTrackProcessor } from 'framepipe';
import { backgroundBlur } from 'framepipe/filters';
import { personMask, personModel } from 'framepipe/vision';

const model = personModel({
  runtime: '/mediapipe/tasks-vision',
  model: '/mediapipe/selfie_segmentation/selfie_segmentation_landscape.tflite',
});

export const processor = createTrackProcessor((camera) => {
  const blur = camera.pipe(backgroundBlur());
  return personMask(camera, model).pipe(blur);
});
