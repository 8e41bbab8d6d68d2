export { Camera, type CameraEvents, type CameraOptions, type StreamOptions } from './camera.js';
export type { LiveInput } from './connection.js';
export type { CameraChoice, CameraDevice, Facing } from './devices.js';
export { MaskSync, type MaskSyncEvents, type MaskSyncOptions } from './mask-sync.js';
