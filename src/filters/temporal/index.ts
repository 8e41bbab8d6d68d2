/**
 * Time
 *
 * These see every frame of their source, and advance only on a new one.
 */

export { buffer } from './buffer.js';
export { deinterlace } from './deinterlace.js';
export { highPass } from './high-pass.js';
export { lowPass } from './low-pass.js';
export { motionDetector, type Motion } from './motion-detector.js';
