import type { ColorSpace, FrameInit } from '../frames/frame-init.js';

/** Describes a stream, as WebCodecs' `VideoDecoderConfig` does. */
export interface DecoderConfig {
  /** Such as `avc1.64001f`, `hev1.1.6.L93.B0`, `vp8`, `vp09.00.10.08` or `av01.0.04M.08`. */
  readonly codec: string;
  readonly codedWidth?: number;
  readonly codedHeight?: number;
  /** The container's record for the codec. H.264 and H.265 with none are in Annex B form. */
  readonly description?: Uint8Array;
  readonly colorSpace?: ColorSpace;
  /** Whether each frame is wanted as soon as it can be had, as in a live stream. */
  readonly optimizeForLatency?: boolean;
}

/** One coded frame. `new EncodedVideoChunk(packet)` takes it as it is. */
export interface Packet {
  readonly type: 'key' | 'delta';
  /** In microseconds. */
  readonly timestamp: number;
  /** It is only lent: a decoder may keep it, but not change or transfer it. */
  readonly data: Uint8Array;
}

/** A frame from a decoder that makes no `VideoFrame`s. */
export interface PlanarFrame extends FrameInit {
  /** That of its packet. */
  timestamp: number;
  data: Uint8Array;
  /** Called once `data` may be filled again. */
  close?(): void;
}

/** Where a decoder's results go. */
export interface DecoderCallbacks {
  /** Takes over a frame. Frames come in presentation order. */
  readonly output: (frame: VideoFrame | PlanarFrame) => void;
  /** Says that the decoder has failed for good. Throwing or rejecting from a method does the same. */
  readonly error: (error: unknown) => void;
}

/** A running decoder, in the shape of WebCodecs' `VideoDecoder`. No call is made until the last has settled, except `close`. */
export interface Decoder {
  /** Called once, first. */
  configure(config: DecoderConfig): void | Promise<void>;
  /** It resolves when the decoder can take another packet. */
  decode(packet: Packet): void | Promise<void>;
  /** Outputs all that is held back. The next packet is a key packet, from anywhere in the stream. */
  flush(): void | Promise<void>;
  close(): void;
}

/** A kind of decoder. Any failure before its first frame passes the stream on to the next kind. */
export interface DecoderClass {
  isConfigSupported(config: DecoderConfig): { supported?: boolean } | Promise<{ supported?: boolean }>;
  new (callbacks: DecoderCallbacks): Decoder;
}
