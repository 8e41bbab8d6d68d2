import type { StreamPacket } from '../decode/stream.js';

export type VideoCodec = 'avc' | 'hevc';

/** A sound track's settings. It stays the same object for as long as they do not change. */
export interface SoundFormat {
  readonly kind: 'aac' | 'mp3' | 'opus' | 'alaw' | 'ulaw';
  /** Its fields are those of an `AudioDecoderConfig`. */
  readonly config: {
    readonly codec: string;
    readonly sampleRate: number;
    readonly numberOfChannels: number;
    readonly description?: Uint8Array;
  };
}

/** Times are in seconds. */
export interface SoundPacket {
  readonly format: SoundFormat;
  readonly data: Uint8Array;
  readonly time: number;
  readonly duration: number;
}

/** One picture's NAL units, as a container gave them. Times are in seconds. */
export interface PictureUnits {
  readonly codec: VideoCodec;
  readonly units: readonly Uint8Array[];
  readonly decodeTime: number;
  /** How much later than that it is shown. */
  readonly delay: number;
}

/** A picture in Annex B form. A key picture has its parameter sets. */
export interface PicturePacket extends StreamPacket {
  /** In seconds. */
  readonly time: number;
  readonly decodeTime: number;
}

/** The memory that a packet takes. */
export const costOf = ({ data }: { readonly data: Uint8Array }): number => data.length + 512;

export type Track = 'picture' | 'sound';

/** Where a demuxer's results go. Bytes are given for good. */
export interface DemuxerOutput {
  /** Parameter sets may come with no slice. Their times then mean nothing. */
  picture(picture: PictureUnits): void;
  sound(packet: SoundPacket): void;
  /** So many seconds of a track come at once, as in a fragment. */
  bundle(track: Track, seconds: number): void;
  /** Bytes are missing, so pictures are no good until a key picture. */
  lost(): void;
  unknownCodec(track: Track, name: string): void;
}

/** Takes a stream's bytes, wherever they happen to be cut. It throws only coded errors. */
export interface Demuxer {
  /** The bytes are only lent. */
  write(bytes: Uint8Array): void;
  end?(): void;
}
