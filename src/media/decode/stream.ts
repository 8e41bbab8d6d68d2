import type { DecodedFrame } from '../frames/decoded-frame.js';
import { hasYuvPlanes } from '../frames/drawables.js';
import type { ColorSpace, FrameOptions } from '../frames/frame-init.js';
import { untaggedMatrix } from '../frames/frame-shape.js';
import type { DecoderClass, DecoderConfig, Packet } from './decoder.js';

/** What a demuxer knows of its pictures. It stays the same object for as long as the stream does not change. */
export interface StreamFormat {
  /** Its `colorSpace` says how the planes are meant to be read, and has every tag: see `describeStream`. */
  readonly config: DecoderConfig;
  /** The stream's own tags, which the caller may have overruled. */
  readonly tags: ColorSpace;
  /** How frames are to be shown. */
  readonly presentation: FrameOptions;
  /** Whether packets have `alpha`. */
  readonly hasAlphaStream?: boolean;
  /** The alpha stream's `description`, if it is an H.265 layer. */
  readonly alphaRecord?: Uint8Array;
}

/** What a demuxer gives the driver. */
export interface StreamPacket extends Packet {
  readonly format: StreamFormat;
  /** WebM's or H.265's alpha, which is the luma of a second stream. */
  readonly alpha?: Uint8Array;
  /** Set where timestamps may be in decode order, as times of arrival are: the picture's place in presentation order. */
  readonly order?: number;
  /** Set on a key packet with which `order`, or else time, starts afresh. Nothing after it may need what came before. */
  readonly isDiscontinuous?: boolean;
}

/** A frame whose pixels have not been fetched yet. Call one of its methods, once. */
export interface PendingFrame {
  /** In microseconds. */
  readonly timestamp: number;
  take(): Promise<DecodedFrame>;
  close(): void;
}

/** Makes a browser's frame ready for upload, and takes it over. `options.colorSpace` says how to read its planes. */
export type ImportFrame = (frame: VideoFrame, options: FrameOptions) => Promise<DecodedFrame>;

/** Gives one kind of decoder, whose code may load on first need. Nothing, if it cannot suit the stream. */
export type DecoderLoader = (config: DecoderConfig) => DecoderClass | Promise<DecoderClass | undefined>;

/** Completes a format. A tag that a config lacks would be guessed by the browser, each in its own way. */
export function describeStream(format: StreamFormat): StreamFormat {
  const { matrix, fullRange, primaries, transfer } = format.presentation.colorSpace ?? {};
  const colorSpace = {
    matrix: matrix ?? untaggedMatrix(format.config.codedHeight ?? 0),
    fullRange: fullRange ?? false,
    primaries: primaries ?? 'bt709',
    transfer: transfer ?? 'bt709',
  };
  return { ...format, config: { ...format.config, colorSpace } };
}

/** How one of a stream's frames is to be shown, and its planes read. */
export function optionsFor(
  { presentation, tags }: StreamFormat,
  frame: { format: string | null; colorSpace?: ColorSpace },
): FrameOptions {
  // Apple's decoders stretch every stream to full range, and say so. The matrix that they name is not to be trusted.
  const isStretched = hasYuvPlanes(frame) && !!frame.colorSpace?.fullRange && !tags.fullRange;
  return {
    ...presentation,
    colorSpace: { ...presentation.colorSpace, ...(isStretched && { fullRange: true }) },
  };
}

/** Whether its profile holds nothing but 4:2:0. */
export function isSubsampled({ config }: StreamFormat): boolean {
  return /^(avc\d\.(42|4d|58|64|6e)|(hev|hvc)1\.[12]\.|vp8|vp09\.0[02]|av01\.0)/i.test(config.codec);
}
