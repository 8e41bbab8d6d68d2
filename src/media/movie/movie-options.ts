import type { Abortable } from '../../base/abort.js';
import { checkOptions, type ParamSpecs } from '../../base/params.js';
import type { ColorSpace } from '../frames/frame-init.js';

/** A URL or a file's bytes. In Node, also a path. */
export type MovieInput = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** WebCodecs or Node's codecs, a hidden `<video>`, or the WASM decoder for H.265. */
export type MovieDecoder = 'native' | 'element' | 'wasm';

/** How a movie is to be read. */
export interface MovieFileOptions extends Abortable {
  /** Replaces the file's own tags. */
  colorSpace?: ColorSpace;
  /** Stands in for tags that the file lacks. Default BT.601 below 720 rows, and else BT.709. */
  untaggedColorSpace?: ColorSpace;
  /** With `false`, frames keep their coded pixels whatever the file's pixel aspect. */
  squarePixels?: boolean;
  /** How decoded frames reach the GPU, as for a `FrameSource`. Default `planes`. */
  videoFrames?: 'planes' | 'whole';
  /** Uses this decoder or none. By default, the first of the three that can decode the file. */
  decoder?: MovieDecoder;
}

const OPTIONS = {
  squarePixels: { type: 'boolean', default: true },
  videoFrames: { type: 'choice', options: ['planes', 'whole'], default: 'planes' },
  decoder: { type: 'choice', options: ['native', 'element', 'wasm'], default: undefined },
} as const satisfies ParamSpecs;

export function checkMovieOptions({ squarePixels, videoFrames, decoder }: MovieFileOptions): void {
  checkOptions('Movie.open', OPTIONS, { squarePixels, videoFrames, decoder });
}
