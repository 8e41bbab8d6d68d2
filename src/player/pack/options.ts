import type { Abortable } from '../../base/abort.js';
import { FramepipeError } from '../../base/errors.js';
import type { Rect, Size } from '../../base/geometry.js';
import { GraphNode, type SourceOptions } from '../../core/index.js';
import { checkOptions, numberList, type Params, type ParamSpecs } from '../../base/params.js';
import { AUDIO_OPTION } from '../../sinks/movie/options.js';
import type { SoundSource } from '../../media/sound/sound-source.js';
import { Movie } from '../../sources/movie.js';
import type { FramePosition } from '../../media/time/playable.js';
import { AlphaVideo } from '../alpha-video.js';
import { ALPHA_SIDES, type AlphaSide } from '../formats/detect.js';
import { MAX_PLACEMENTS, MAX_SLOT_SIDE } from '../formats/metadata.js';
import { isFunction, option, TEXT_OPTION } from '../options.js';

/** A node that can be stepped through, frame by frame. */
export type Footage = Movie | AlphaVideo;

/** A slot to write into a VAP file. Later ones lie in front. */
export interface PackedSlot {
  readonly name: string;
  /** Default `image`. */
  readonly type?: 'image' | 'text';
  /** Its natural size, at which its mask is stored. */
  readonly size: Size;
  /** Where it lies in the animation: always, or on one frame, where nothing hides it. */
  readonly at: Rect | ((frame: FramePosition) => Rect | undefined);
  /** A node whose alpha is stretched over the slot, to shape and fade it. */
  readonly mask?: GraphNode;
  /** Default `fill`. */
  readonly fit?: 'fill' | 'reveal';
  /** For text: `#RRGGBB`. */
  readonly color?: string;
  readonly bold?: boolean;
}

/** For {@link packAlphaVideo}. */
export interface PackOptions extends SourceOptions, Abortable {
  /** Default `vap`. */
  format?: 'vap' | 'side-by-side';
  /** Side by side only. Default `left`, which is what AlphaPlayer reads. */
  alphaSide?: AlphaSide;
  /** VAP only: the mask's size over the art's, from 0.25 to 1. Default 1. At 0.5 hard edges get a dark rim. */
  alphaScale?: number;
  /** VAP only. */
  slots?: readonly PackedSlot[];
  /** For a node that is not a movie: how many frames to write, or the movie above it to step through. */
  frames?: number | Footage;
  /** A whole number. Default the movie's, rounded, or else 30. */
  frameRate?: number;
  /** Scales the art. */
  size?: Size;
  /** Awaited before each frame is written. Set the graph's parameters here. */
  onFrame?: (frame: FramePosition) => unknown;
  /** As for `MovieWriter`. Default: the movie's own sound, which `false` leaves out. */
  audio?: SoundSource | false;
  /** Default `h264`. */
  codec?: 'h264' | 'h265' | 'vp9' | 'av1';
  /** Default true, except for VAP, whose own tool writes none. In Node, files without them are larger and coarser. */
  bFrames?: boolean;
  /** As for `MovieWriter`. */
  quality?: number;
  /** As for `MovieWriter`. */
  bitrate?: number;
}

/** A gift lasts seconds, and is kept in memory while it is written. */
export const MAX_FRAMES = 10_000;

export function isFootage(value: unknown): value is Footage {
  return value instanceof Movie || value instanceof AlphaVideo;
}

const SLOT = {
  name: TEXT_OPTION,
  type: { type: 'choice', options: ['image', 'text'], default: 'image' },
  size: { type: 'size', default: undefined },
  at: option<PackedSlot['at']>(
    'a rect, or a function that gives one',
    (at) => isFunction(at) || !!numberList(at, 4),
  ),
  mask: option<GraphNode>('a node', (mask) => mask instanceof GraphNode),
  fit: { type: 'choice', options: ['fill', 'reveal'], default: 'fill' },
  color: option<string>("'#RRGGBB'", (color) => /^#[\da-f]{6}$/i.test(String(color))),
  bold: { type: 'boolean', default: false },
} as const satisfies ParamSpecs;

function checkSlot(given: unknown): PackedSlot {
  const { name, size, at, ...rest } = checkOptions('A slot', SLOT, given);
  if (name && at && size && Math.max(...size) <= MAX_SLOT_SIDE) return { name, size, at, ...rest };
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `A slot needs a name, at, and a size within ${MAX_SLOT_SIDE} pixels a side.`,
  );
}

const OPTIONS = {
  format: { type: 'choice', options: ['vap', 'side-by-side'], default: 'vap' },
  alphaSide: { type: 'choice', options: ALPHA_SIDES, default: undefined },
  alphaScale: { type: 'number', default: undefined, limits: [0.25, 1] },
  slots: {
    type: 'custom',
    default: [],
    expected: `a list of at most ${MAX_PLACEMENTS} slots`,
    check: (slots: unknown) =>
      Array.isArray(slots) && slots.length <= MAX_PLACEMENTS ? slots.map(checkSlot) : undefined,
  },
  frames: option<number | Footage>(
    'a whole number above 0, or a movie',
    (frames) => isFootage(frames) || (Number.isInteger(frames) && (frames as number) > 0),
  ),
  frameRate: { type: 'integer', default: undefined, limits: [1, 120] },
  size: { type: 'size', default: undefined },
  onFrame: option<NonNullable<PackOptions['onFrame']>>('a function', isFunction),
  audio: AUDIO_OPTION,
  codec: { type: 'choice', options: ['h264', 'h265', 'vp9', 'av1'], default: 'h264' },
  bFrames: { type: 'boolean', default: undefined },
  quality: { type: 'number', default: undefined, limits: [0, 1] },
  bitrate: { type: 'integer', default: undefined },
} as const satisfies ParamSpecs;

export type PackSettings = Params<typeof OPTIONS>;

export function packSettingsOf(options: PackOptions): PackSettings {
  const settings = checkOptions('packAlphaVideo', OPTIONS, options);
  const { format, alphaSide, alphaScale, slots } = settings;
  const misfit =
    format === 'vap' ? alphaSide && 'alphaSide' : (slots.length && 'slots') || (alphaScale && 'alphaScale');
  if (!misfit) return settings;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `The ${format} format has no ${misfit}. Leave it out, or change format.`,
  );
}
