import type { Abortable } from '../base/abort.js';
import { VIDEO_FRAMES, type VideoFrames } from '../media/frames/upload-target.js';
import { FramepipeError } from '../base/errors.js';
import type { Rect } from '../base/geometry.js';
import type { SourceOptions } from '../core/index.js';
import { checkOptions, type Params, type ParamSpecs } from '../base/params.js';
import type { ColorSpace } from '../media/frames/frame-init.js';
import type { MovieOptions } from '../sources/movie.js';
import { decoderOption } from '../media/decode/options.js';
import { ORIENTATIONS, type Orientation } from './formats/alpha-player.js';
import { ALPHA_SIDES, type AlphaSide } from './formats/detect.js';
import { isFile, type Fetch, type FileInput } from './load.js';
import { isFunction, isObject, option, WAIT_LIMITS } from './options.js';
import type { SlotValues } from './slots/slot-value.js';

/** How to read one file. A layout given here wins over the file's own, and then it has no slots. */
export interface AlphaFileOptions {
  /** Which half holds the alpha. */
  alphaSide?: AlphaSide;
  /** Where the colour is, in the frame's pixels. Give both rects in place of `alphaSide`. */
  colorRect?: Rect;
  /** Where the alpha is. */
  alphaRect?: Rect;
  /** Names a format that leaves no mark in its files. A `movie` is shown whole, as `Movie` would show it. */
  format?: 'alphaplayer' | 'stacked' | 'movie';
  /** Whether the colour was stored multiplied by alpha. Default: what was detected, or the format's convention. */
  premultiplied?: boolean;
  /** A VAP or YYEVA JSON file, or AlphaPlayer's `config.json`, or any of them parsed. */
  metadata?: FileInput | object;
  /** Which entry of AlphaPlayer's config to use. Default the window's. */
  orientation?: Orientation;
  /** What to show in the file's slots. */
  slots?: SlotValues;
  /** How long opening waits for slots, in seconds. Slower ones appear when they arrive. Default 2. */
  slotTimeout?: number;
  /** Alpha within this of 0 or 1 becomes exactly that. Default 2/255. Raise it to clear a veil. */
  cutoff?: number;
  /** Alpha up to this becomes 0, and the rest is stretched. It trims a small mask's dark rim. */
  choke?: number;
  /** As for `Movie`. */
  colorSpace?: ColorSpace;
  /** As for `Movie`. */
  videoFrames?: VideoFrames;
  /** As for `Movie`. */
  decoder?: MovieOptions['decoder'];
}

/** For {@link AlphaVideo.open}. */
export interface AlphaVideoOptions extends AlphaFileOptions, SourceOptions, Abortable {
  /** Fetches the video and its metadata, but not the pictures for its slots. */
  fetch?: Fetch;
}

export const FETCH_OPTION = option<Fetch>('a function like fetch', isFunction);
export const SLOTS_OPTION = option<SlotValues>(
  'an object of slot names and their contents',
  (value) => isObject(value) && !(Symbol.iterator in value),
);

const OPTIONS = {
  alphaSide: { type: 'choice', options: ALPHA_SIDES, default: undefined },
  colorRect: { type: 'rect', default: undefined },
  alphaRect: { type: 'rect', default: undefined },
  format: { type: 'choice', options: ['alphaplayer', 'stacked', 'movie'], default: undefined },
  premultiplied: { type: 'boolean', default: undefined },
  metadata: option<FileInput | object>(
    'a URL, a Blob, bytes or an object',
    (value) => isFile(value) || isObject(value),
  ),
  orientation: { type: 'choice', options: ORIENTATIONS, default: undefined },
  slots: SLOTS_OPTION,
  slotTimeout: { type: 'number', default: 2, limits: WAIT_LIMITS },
  cutoff: { type: 'number', default: undefined, limits: [0, 0.25] },
  choke: { type: 'number', default: undefined, limits: [0, 0.9] },
  colorSpace: option<ColorSpace>('an object such as { matrix }', isObject),
  videoFrames: { ...VIDEO_FRAMES.videoFrames, default: undefined },
  decoder: /* @__PURE__ */ decoderOption('native', 'element', 'wasm'),
} as const satisfies ParamSpecs;

export type FileSettings = Params<typeof OPTIONS>;

/** Checks a file's options, and with them the `others` that a call takes. */
export function fileSettingsOf<Others extends ParamSpecs>(
  owner: string,
  options: AlphaFileOptions,
  others: Others,
): FileSettings & Params<Others> {
  const specs: ParamSpecs = { ...OPTIONS, ...others };
  const settings = checkOptions(owner, specs, options) as FileSettings & Params<Others>;
  const { alphaSide, colorRect, alphaRect, format } = settings;
  if (format === 'movie' && (alphaSide ?? colorRect ?? alphaRect))
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `${owner} takes no alphaSide or rects for a movie. Leave them out.`,
    );
  if (!colorRect === !alphaRect && !(colorRect && alphaSide)) return settings;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `${owner} takes colorRect and alphaRect together, or alphaSide alone.`,
  );
}
