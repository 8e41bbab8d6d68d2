/** One decoded picture: planes with no padding, in bytes up to 8 bits and else in 16-bit words. */
export interface Picture {
  readonly format: `I4${20 | 22 | 44}${'' | 'P10' | 'P12'}`;
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array<ArrayBuffer>;
}

/** Gives the buffer for a picture. */
export type Allocate = (length: number) => Uint8Array<ArrayBuffer>;

/** A WASM decoder. It does no reordering, and is of no more use once it has thrown. */
export interface PictureDecoder {
  /** Takes one picture in Annex B form. */
  decode(bytes: Uint8Array): Picture | undefined;
  close?(): void;
}
