import type { Abortable } from '../../base/abort.js';
import type { ParamSpecs } from '../../base/params.js';
import type { DecoderClass } from '../decode/decoder.js';
import { COLOR_SPACE, decoderOption } from '../decode/options.js';
import type { ColorSpace } from '../frames/frame-init.js';
import { VIDEO_FRAMES, type VideoFrames } from '../frames/upload-target.js';

/** A URL or a file's bytes. In Node, also a path. */
export type MovieInput = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** WebCodecs or Node's codecs, a hidden `<video>`, the WASM decoder for H.265, or the caller's own. */
export type MovieDecoder = 'native' | 'element' | 'wasm' | 'custom';

/** How a movie is to be read. */
export interface MovieFileOptions extends Abortable {
  /** Replaces the file's own tags. */
  colorSpace?: ColorSpace;
  /** Stands in for tags that the file lacks. Default BT.601 below 720 rows, and else BT.709. */
  untaggedColorSpace?: ColorSpace;
  /** With `false`, frames keep their coded pixels whatever the file's pixel aspect. */
  squarePixels?: boolean;
  /** How decoded frames reach the GPU, as for a `FrameSource`. Default `auto`. */
  videoFrames?: VideoFrames;
  /** Uses this decoder or none. By default, the first of the three that decodes the file. */
  decoder?: Exclude<MovieDecoder, 'custom'> | DecoderClass;
  /** How many seconds a server may send nothing before a call fails with `TIMED_OUT`. Default 15. */
  stallTimeout?: number;
}

export const MOVIE_OPTIONS = {
  colorSpace: COLOR_SPACE,
  untaggedColorSpace: COLOR_SPACE,
  squarePixels: { type: 'boolean', default: true },
  ...VIDEO_FRAMES,
  decoder: /* @__PURE__ */ decoderOption('native', 'element', 'wasm'),
  stallTimeout: { type: 'number', default: 15, limits: [0.001, 1e6] },
} as const satisfies ParamSpecs;
