export { capture, captureBlob, measure, type CaptureBlobOptions, type CaptureOptions } from './capture.js';
export * from './display/index.js';
