import { FramepipeError } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import { checkOptions, type Params, type ParamSpecs } from '../../base/params.js';
import { isSoundSource, type SoundSource } from '../../media/sound/sound-source.js';
import { FRAMING, type Framing } from '../../readback/framing.js';
import { YUV_CODING, type RawSettings, type YuvCoding } from '../../readback/raw-frames.js';

/** Each container's codecs, in order of preference. */
export const CODECS = { mp4: ['h264', 'h265', 'vp9', 'av1'], webm: ['vp9', 'vp8', 'av1'] } as const;

export type VideoCodecName = (typeof CODECS)[keyof typeof CODECS][number];

/**
 * For a {@link MovieWriter}. Its `size` needs even sides, and defaults to the first frame's, less an odd row or
 * column.
 */
export interface MovieWriterOptions extends Framing, YuvCoding {
  /** A path (in Node) or a stream. Without it, `finish()` gives a Blob. */
  to?: string | WritableStream;
  /** Default: what the path's extension says, or else `mp4`. */
  container?: keyof typeof CODECS;
  /**
   * Default: the first that the platform encodes, of `h264`, `h265`, `vp9` and `av1` in MP4, or of `vp9`, `vp8`
   * and `av1` in WebM.
   */
  codec?: VideoCodecName;
  /** From 0 to 1. Default 0.75. */
  quality?: number;
  /** In bits a second, in place of `quality`. */
  bitrate?: number;
  /**
   * Puts every frame on this grid, and leaves out those that share a place. Without it frames keep their own
   * times, and `addFrame()` steps 1/30 s. Live, the last frame is repeated in each place that gets no new one.
   */
  frameRate?: number;
  /** In seconds. Default 2. */
  keyFrameInterval?: number;
  /**
   * With `false`, frames are stored in the order in which they are shown. In Node that takes H.264's and H.265's
   * fastest preset, so files grow.
   */
  bFrames?: boolean;
  /** Puts an MP4's index first, which keeps the movie in memory until it is finished. Default: only for a Blob. */
  fastStart?: boolean;
  /** Default: none, or in `transcode` the movie's own, which `false` leaves out. */
  audio?: SoundSource | false;
  /** In bits a second. Giving it means that the sound is encoded again, and never copied. */
  audioBitrate?: number;
}

export const AUDIO_OPTION = {
  type: 'custom',
  default: undefined,
  expected:
    'a Movie, a Sound, a Mixer, anything else with an audioTrack, a MediaStream, an audio track or false',
  check: (value: unknown) => (value === false || isSoundSource(value) ? value : undefined),
} as const;

const OPTIONS = {
  ...FRAMING,
  ...YUV_CODING,
  to: {
    type: 'custom',
    default: undefined,
    expected: 'a path, or a WritableStream that is not locked',
    check: (value: unknown) =>
      (typeof value === 'string' && value) || (value instanceof WritableStream && !value.locked)
        ? value
        : undefined,
  },
  container: { type: 'choice', options: ['mp4', 'webm'], default: undefined },
  codec: { type: 'choice', options: ['h264', 'h265', 'vp8', 'vp9', 'av1'], default: undefined },
  quality: { type: 'number', default: 0.75, limits: [0, 1] },
  bitrate: { type: 'integer', default: undefined, limits: [1e3, 1e9] },
  frameRate: { type: 'number', default: undefined, limits: [0.01, 1000] },
  keyFrameInterval: { type: 'number', default: 2, limits: [0, 3600] },
  bFrames: { type: 'boolean', default: true },
  fastStart: { type: 'boolean', default: undefined },
  audio: AUDIO_OPTION,
  audioBitrate: { type: 'integer', default: undefined, limits: [6e3, 512e3] },
} as const satisfies ParamSpecs;

export type WriterSettings = Params<typeof OPTIONS> & {
  readonly container: keyof typeof CODECS;
  /** Whether the caller chose `matrix` or `fullRange`. */
  readonly namesCoding: boolean;
};

export function settingsOf(options: MovieWriterOptions): WriterSettings {
  const settings = checkOptions('MovieWriter', OPTIONS, options);
  const { to, codec, size } = settings;
  const refuse = (problem: string): never => {
    throw new FramepipeError('INVALID_ARGUMENT', `MovieWriter's ${problem}`);
  };
  const container =
    settings.container ??
    (typeof to !== 'string' || /\.(mp4|m4v|mov)$/i.test(to)
      ? 'mp4'
      : /\.webm$/i.test(to)
        ? 'webm'
        : refuse(`path '${to}' names no container. End it in .mp4 or .webm, or pass { container }.`));
  const codecs: readonly string[] = CODECS[container];
  if (codec && !codecs.includes(codec))
    refuse(`codec is '${codec}', which ${container} cannot hold. Use one of ${codecs.join(', ')}.`);
  if (size?.some((side) => side % 2)) refuse(`size is ${size.join('×')}. Encoders need even sides.`);
  return { ...settings, container, namesCoding: (options.matrix ?? options.fullRange) !== undefined };
}

/** The frames that an encoder is given for a picture of this size. */
export function rawSettingsOf(settings: WriterSettings, [width, height]: Size): RawSettings {
  const even = (side: number): number => Math.max(2, side - (side % 2));
  const { size = [even(width), even(height)], fit, background, matrix, fullRange } = settings;
  return { format: 'I420', colorSpace: 'srgb', size, fit, background, matrix, fullRange };
}
