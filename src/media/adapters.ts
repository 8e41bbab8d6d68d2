import type { ByteReader } from './bytes/byte-reader.js';
import type { DecoderClass } from './decode/decoder.js';
import type { DecodeOptions, Encoding, OpenedPicture, Pixels } from './pictures.js';
import type { TextPlatform } from './text-platform.js';

/** A file that takes its name only once it is whole, so that a failed or in-place write destroys nothing. */
export interface PendingFile {
  readonly target: unknown;
  commit(): Promise<void>;
  /** Does nothing after `commit`. */
  discard(): Promise<void>;
}

/** What is `unknown` here is one of mediabunny's objects, whose types stay out of ours. */
export interface MovieFiles extends NativeFrames {
  readonly Decoder: DecoderClass;
  target(path: string): Promise<PendingFile>;
}

export interface NativeFrames {
  /** A copy of an I420 frame with no padding, as a resource that the encoders take as it is. */
  nativePicture(frame: {
    readonly data: Uint8Array;
    readonly codedWidth: number;
    readonly codedHeight: number;
    readonly colorSpace: VideoColorSpaceInit;
  }): unknown;
  /** The same for an `AudioSample`. */
  nativeSound(sample: unknown): Promise<unknown>;
}

/** Straight sRGB, four bytes a pixel. */
export type DecodeStill = (file: Uint8Array<ArrayBuffer>) => Promise<Uint8Array | Uint8ClampedArray>;

/** What a context uses for files and codecs where the browser's are missing. */
export interface Adapters {
  readonly decodePicture?: (source: unknown, options: DecodeOptions) => Promise<OpenedPicture>;
  /** `pixels` have straight alpha. */
  readonly encodePicture?: (pixels: Pixels, encoding: Encoding) => Promise<Blob>;
  /** Opens a path or a `file:` URL, and reads nothing yet. */
  readonly openFile?: (path: string) => Promise<Blob>;
  /** The same, for random access. */
  readonly fileReader?: (path: string) => ByteReader;
  /** For the frames of an animated picture. */
  readonly decodeStill?: DecodeStill;
  /** It throws if its package is missing. */
  readonly textPlatform?: () => TextPlatform;
  /** Await this before decoding or encoding a movie. */
  readonly loadMovieFiles?: () => Promise<MovieFiles>;
}
