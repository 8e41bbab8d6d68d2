import type { Abortable } from '../../base/abort.js';
import { FITS, type Fit, type Point, type Rect } from '../../base/geometry.js';
import type { SourceOptions } from '../../core/index.js';
import { numberList, type Params, type ParamSpecs } from '../../base/params.js';
import {
  FETCH_OPTION,
  fileSettingsOf,
  type AlphaFileOptions,
  type FileSettings,
} from '../alpha-video-options.js';
import type { Fetch } from '../load.js';
import { isObject, option, TEXT_OPTION, WAIT_LIMITS } from '../options.js';

/** Set for the player, or for one gift. */
interface Presentation {
  /** As for a `Display`. Default: what the gift's config asks for, or else `contain`. */
  fit?: Fit;
  /** As for a `Display`. Default: what the gift's config asks for, or else the centre. */
  align?: Point;
  /** With `hold`, the last frame stays until the next gift appears in its place or `clear()` is called. Default `clear`. */
  end?: 'clear' | 'hold';
}

/** For a {@link GiftPlayer}. */
export interface GiftPlayerOptions extends Presentation, SourceOptions {
  /** How many gifts that name no lane play at once, up to 32. Later ones lie in front. Default 1. */
  concurrency?: number;
  /**
   * Places by the name of their lane, each `[x, y, width, height]` in shares of the view. A place shows one gift at a
   * time, and a gift waits only for those of its own lane. Up to 32 places in all.
   */
  lanes?: Readonly<Record<string, readonly Rect[]>>;
  /** How many may wait. Past it, the newest of the lowest priority is dropped. Default 100. */
  maxQueue?: number;
  /** The size of the LRU cache of files, by URL. A file that fails to open or play is evicted. Default 32 MiB. */
  cacheBytes?: number;
  /**
   * Seconds that a gift may take to open once its turn has come. A download that is silent for as long is started
   * again for the gifts that still wait for it. Default 10.
   */
  loadTimeout?: number;
  /**
   * Seconds that a playing gift may go without a new frame. Default 5. Raise it for files that hold one frame
   * longer.
   */
  stallTimeout?: number;
  muted?: boolean;
  /** From 0 to 1. */
  volume?: number;
  /**
   * For headers, credentials or a cache of your own. It fetches gifts and their metadata, but not the pictures for
   * their slots.
   */
  fetch?: Fetch;
}

/** For {@link GiftPlayer.play}. Its `signal` cancels the gift, waiting or playing. */
export interface GiftOptions extends AlphaFileOptions, Presentation, Abortable {
  /** One of the player's `lanes`, in whose first free place it plays. Default: the whole view. */
  lane?: string;
  /** Higher ones play first. Default 0. */
  priority?: number;
  /** If no place is free, ends a gift in its lane whose priority is no higher, and plays in its place. */
  interrupt?: boolean;
  /** While a gift with this key waits or plays, another only adds to its count and updates its slots. */
  mergeKey?: string | number;
  /** How many times it plays, with no gap. It may be `Infinity`. Default 1. */
  loops?: number;
}

const PRESENTATION = {
  fit: { type: 'choice', options: FITS, default: undefined },
  align: { type: 'point', default: undefined },
  end: { type: 'choice', options: ['clear', 'hold'], default: undefined },
} as const satisfies ParamSpecs;

const MAX_PLACES = 32;

function checkLanes(lanes: unknown): Map<string, Rect[]> | undefined {
  if (!isObject(lanes) || Symbol.iterator in lanes) return;
  const checked = new Map<string, Rect[]>();
  let count = 0;
  for (const [name, places] of Object.entries(lanes) as [string, unknown][]) {
    if (!Array.isArray(places) || !places.length || (count += places.length) > MAX_PLACES) return;
    const areas = Array.from(places, (place) => numberList(place, 4) as Rect | undefined);
    if (!areas.every(isArea)) return;
    checked.set(name, areas);
  }
  return checked;
}

/** Numbers past 1 are surely pixels, which would put the gift out of sight. */
function isArea(area: Rect | undefined): area is Rect {
  return !!area && area[2] > 0 && area[3] > 0 && area.every((share) => share >= 0 && share <= 1);
}

export const SOUND_OPTIONS = {
  muted: { type: 'boolean', default: false },
  volume: { type: 'number', default: 1, limits: [0, 1] },
} as const satisfies ParamSpecs;

export const PLAYER_OPTIONS = {
  ...PRESENTATION,
  concurrency: { type: 'integer', default: 1, limits: [1, MAX_PLACES] },
  lanes: {
    type: 'custom',
    default: undefined,
    expected: `lists of [x, y, width, height] from 0 to 1, by name, with at most ${MAX_PLACES} in all`,
    check: checkLanes,
  },
  maxQueue: { type: 'integer', default: 100, limits: [0, 10_000] },
  cacheBytes: { type: 'number', default: 2 ** 25, limits: [0, Infinity] },
  loadTimeout: { type: 'number', default: 10, limits: WAIT_LIMITS },
  stallTimeout: { type: 'number', default: 5, limits: WAIT_LIMITS },
  ...SOUND_OPTIONS,
  fetch: FETCH_OPTION,
} as const satisfies ParamSpecs;

const GIFT_OPTIONS = {
  ...PRESENTATION,
  lane: TEXT_OPTION,
  priority: { type: 'number', default: 0 },
  interrupt: { type: 'boolean', default: false },
  mergeKey: option<string | number>('a string or a number', (key) =>
    ['string', 'number'].includes(typeof key),
  ),
  loops: { type: 'number', default: 1, limits: [1, Infinity] },
  signal: option<AbortSignal>('an AbortSignal', (signal) => signal instanceof AbortSignal),
} as const satisfies ParamSpecs;

export type SoundSettings = Params<typeof SOUND_OPTIONS>;
export type PlayerSettings = Params<typeof PLAYER_OPTIONS>;
export type GiftSettings = FileSettings & Params<typeof GIFT_OPTIONS>;

export function giftSettingsOf(owner: string, options: GiftOptions): GiftSettings {
  return fileSettingsOf(owner, options, GIFT_OPTIONS);
}
