import { FramepipeError } from '../base/errors.js';
import { MediaPipeModel, type MediaPipeOptions } from './mediapipe/mediapipe-model.js';
import { withInputScaling } from './mediapipe/tflite-metadata.js';

/** How sure a model is that each pixel is the person. It lies over the whole frame, whatever its size. */
export interface MaskData {
  /** One value a pixel, top row first: floats from 0 to 1, or bytes from 0 to 255. */
  readonly data: Float32Array | Uint8Array | Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
}

/** The selfie models give the person alone. Those with several classes start with the background. */
function read({ confidenceMasks: masks = [] }: { confidenceMasks?: MaskData[] }): MaskData {
  const [first] = masks;
  if (!first)
    throw new FramepipeError('INVALID_MODEL', "personModel's model gave no mask. Check which it is.");
  return masks.length === 1 ? first : { ...first, data: first.data.map((background) => 1 - background) };
}

/** One of MediaPipe's selfie segmentation models. */
export function personModel(options: MediaPipeOptions): MediaPipeModel<MaskData> {
  const task = { task: 'ImageSegmenter', method: 'segment', options: { outputConfidenceMasks: true } };
  const adapt = (file: Uint8Array): Uint8Array => withInputScaling(file, 0, 255);
  return new MediaPipeModel({ name: 'personModel', ...task, inputSize: 256, adapt, read }, options);
}
