import type { ParamSpecs } from '../../base/params.js';

export interface PlaybackSettings {
  readonly loop: boolean;
  readonly playbackRate: number;
  readonly volume: number;
  readonly muted: boolean;
}

export const PLAYBACK_SETTINGS = {
  loop: { type: 'boolean', default: false },
  playbackRate: { type: 'number', default: 1, limits: [1 / 16, 16] },
  volume: { type: 'number', default: 1, limits: [0, 1] },
  muted: { type: 'boolean', default: false },
} as const satisfies ParamSpecs;

/** A time in seconds that a transport is sent to. Those outside it go to its ends. */
export const TIME = { type: 'number', default: NaN, limits: [-Infinity, Infinity] } as const;

export const RANGE = { from: { ...TIME, default: 0 }, to: { ...TIME, default: Infinity } } as const;
