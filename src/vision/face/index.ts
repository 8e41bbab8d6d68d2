export { faceModel, type FaceLandmarks, type FaceModelOptions } from './face-model.js';
export { trackFaces, type FaceTracker } from './face-tracker.js';
export type { Face } from './faces-image.js';
export { beauty } from './filters/beauty.js';
export { faceSticker } from './filters/face-sticker.js';
