export { capture, type Capturable, type CaptureOptions } from './capture.js';
export { captureBlob, type CaptureBlobOptions } from './capture-blob.js';
export type { Framing } from './framing.js';
export { captureFrame, type RawFormat, type RawFrame, type RawFrameOptions } from './raw-frames.js';
export { measure } from './measure.js';
