import type { Point } from '../../base/geometry.js';
import type { Primaries } from '../color/gamut.js';

/** What can be put in a file, in place of what it has. */
export interface Metadata {
  icc?: Uint8Array;
  /** From its TIFF header on. */
  exif?: Uint8Array;
}

/** What a file says about its pixels. */
export interface PictureTags extends Metadata {
  /** H.273's code points. */
  codes?: readonly [primaries: number, transfer: number];
  /** PNG's `gAMA`: the power that was applied to light. */
  gamma?: number;
  /** PNG's `cHRM`. */
  chromaticities?: { readonly white: Point; readonly primaries: Primaries };
  /** It is grey or RGB, in 16 bits. */
  deep?: boolean;
  cmyk?: boolean;
  /** It is H.265 in HEIF. */
  heic?: boolean;
}

/** One kind of picture file. */
export interface Container {
  recognises(file: Uint8Array): boolean;
  /** It throws if a part that it needs is damaged. */
  read(file: Uint8Array): PictureTags | Promise<PictureTags>;
  /** The parts of the same file with this metadata, and with no other tag of colour. */
  rewrite?(file: Uint8Array, metadata: Metadata): Uint8Array[] | Promise<Uint8Array[]>;
}
