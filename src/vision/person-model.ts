import { FramepipeError } from '../base/errors.js';
import type { MaskData } from './mask-data.js';
import { MediaPipeModel, type MediaPipeOptions } from './mediapipe/mediapipe-model.js';
import { withInputScaling } from './mediapipe/tflite-metadata.js';

/** The selfie models give the person alone. Those with several classes start with the background. */
function read({ confidenceMasks: masks = [] }: { confidenceMasks?: MaskData[] }): MaskData {
  const [first] = masks;
  if (!first)
    throw new FramepipeError('INVALID_MODEL', "personModel's model gave no mask. Check which it is.");
  return masks.length === 1 ? first : { ...first, data: first.data.map((background) => 1 - background) };
}

/** One of MediaPipe's selfie segmentation models, for {@link personMask}. */
export function personModel(options: MediaPipeOptions): MediaPipeModel<MaskData> {
  const task = { task: 'ImageSegmenter', method: 'segment', options: { outputConfidenceMasks: true } };
  const adapt = (file: Uint8Array): Uint8Array => withInputScaling(file, 0, 255);
  return new MediaPipeModel({ name: 'personModel', ...task, inputSize: 256, adapt, read }, options);
}
