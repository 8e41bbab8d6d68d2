import type { Recipe } from '../core/index.js';
import type { SpareBuffers } from '../media/spare-buffers.js';
import type { RawFrame, RawSettings } from './raw-frames.js';

/** Gives a copy of the planes that a picture was decoded from, if they are just what `settings` ask for. */
export type Original = (settings: RawSettings, buffers: SpareBuffers) => RawFrame | undefined;

/** The pictures that may be a decoder's frame, unchanged. A writer asks here before it draws. */
export const originals = /* @__PURE__ */ new WeakMap<Recipe, Original>();
