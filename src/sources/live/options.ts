import type { Abortable } from '../../base/abort.js';
import type { ParamSpecs } from '../../base/params.js';
import type { SourceOptions } from '../../core/index.js';
import type { DecoderClass } from '../../media/decode/decoder.js';
import { COLOR_SPACE, decoderOption } from '../../media/decode/options.js';
import type { ColorSpace } from '../../media/frames/frame-init.js';
import { VIDEO_FRAMES, type VideoFrames } from '../../media/frames/upload-target.js';
import { PLAYBACK_SETTINGS } from '../../media/time/playback-settings.js';
import { SOURCE_OPTIONS } from '../source-options.js';

/** For {@link LiveStream.open}. */
export interface LiveStreamOptions extends SourceOptions, Abortable {
  /** How many seconds it plays behind the sender, to ride out jitter. Default 0.3, and 0 for a raw stream. */
  latency?: number;
  /** From 0 to 1. Default 1. */
  volume?: number;
  /** A muted stream decodes no sound, unless something takes its `audioTrack`. */
  muted?: boolean;
  /** Sent with each HTTP request to the stream's own origin. A browser's WebSocket can send none. */
  headers?: Readonly<Record<string, string>>;
  /** As for `fetch`. `include` sends cookies to another origin. */
  credentials?: 'omit' | 'same-origin' | 'include';
  /** Whether a URL is opened again when its connection is lost. Default true. */
  reconnect?: boolean;
  /** How many seconds a connection may give no picture before it is given up. Default 15. */
  stallTimeout?: number;
  /** How many seconds of the past are kept for `record`, in at most 128 MiB. Default 10. */
  history?: number;
  /** Uses this decoder or none. By default, the first that decodes the stream. */
  decoder?: 'native' | 'wasm' | 'element' | DecoderClass;
  /** Replaces the stream's own tags. */
  colorSpace?: ColorSpace;
  /** How decoded frames reach the GPU, as for a `FrameSource`. Default `auto`. */
  videoFrames?: VideoFrames;
}

export const SETTINGS = {
  latency: { type: 'number', default: undefined, limits: [0, 120] },
  volume: PLAYBACK_SETTINGS.volume,
  muted: PLAYBACK_SETTINGS.muted,
} as const satisfies ParamSpecs;

export const OPTIONS = {
  ...SOURCE_OPTIONS,
  ...SETTINGS,
  ...VIDEO_FRAMES,
  headers: {
    type: 'custom',
    default: undefined,
    expected: 'an object of header names and values',
    check: checkHeaders,
  },
  credentials: { type: 'choice', options: ['omit', 'same-origin', 'include'], default: 'same-origin' },
  reconnect: { type: 'boolean', default: true },
  stallTimeout: { type: 'number', default: 15, limits: [0.001, 1e6] },
  history: { type: 'number', default: 10, limits: [0, 3600] },
  decoder: /* @__PURE__ */ decoderOption('native', 'wasm', 'element'),
  colorSpace: COLOR_SPACE,
} as const satisfies ParamSpecs;

export const RECORD_OPTIONS = {
  last: { type: 'number', default: 0, limits: [0, Infinity] },
} as const satisfies ParamSpecs;

function checkHeaders(value: unknown): Record<string, string> | undefined {
  try {
    const headers: Record<string, string> = {};
    new Headers(value as HeadersInit).forEach((text, name) => (headers[name] = text));
    return headers;
  } catch {
    // The platform's own message would quote the value, which may be a secret.
  }
}
