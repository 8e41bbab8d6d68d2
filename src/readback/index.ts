export {
  capture,
  captureBlob,
  type Capturable,
  type CaptureBlobOptions,
  type CaptureOptions,
} from './capture.js';
export type { Framing } from './framing.js';
export { captureFrame, type RawFormat, type RawFrame, type RawFrameOptions } from './raw-frames.js';
export { measure } from './measure.js';
