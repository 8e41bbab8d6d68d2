export type { Animatable, Keyframe, Keyframes, KeyframeValue } from '../base/keyframes.js';
export { keyframesOf } from './animator.js';
export { keyframes } from './keyframes.js';
export { setKeyframeClock } from './node-time.js';
