import { coded, FramepipeError } from '../../base/errors.js';
import type { Bytes } from '../binary.js';
import type { WorkingSpace } from '../color/gamut.js';
import { profileOf, profileOfCodes, simplified, srgbCurve, type ColorProfile } from '../color/profile.js';
import { readIcc } from '../color/read-icc.js';
import type { DecodeOptions } from '../pictures.js';
import { containerOf } from './containers.js';
import type { PictureTags } from './tags.js';
import { isTiff } from './tiff-directory.js';

/** How a file is to be decoded. */
export interface Examined {
  readonly tags: PictureTags;
  /** What its stored numbers mean. Missing if only a full colour engine can tell. */
  readonly colors?: ColorProfile | WorkingSpace;
  /** The decoder should convert it to sRGB, as it does by default. Otherwise it must ignore the tags. */
  readonly decoderConverts: boolean;
  /** It should be decoded in 16 bits. */
  readonly deep: boolean;
  /** A copy, which does not keep the file in memory. */
  readonly exif?: Bytes;
}

export const AS_SRGB = 'pass { ignoreProfile: true } to take its numbers as sRGB';

/** Writers that mean sRGB put 1/2.2 in `gAMA`, as the PNG standard tells them to. */
const isSrgbGamma = (gamma: number): boolean => Math.abs(gamma * 2.2 - 1) < 0.02;

function statedProfile({ icc, codes, gamma, chromaticities }: PictureTags): ColorProfile | undefined {
  if (icc) return readIcc(icc);
  if (codes) return profileOfCodes(codes);
  const curve = !gamma || isSrgbGamma(gamma) ? srgbCurve : (level: number) => level ** (1 / gamma);
  return profileOf(curve, chromaticities?.primaries, chromaticities?.white);
}

function colorsOf(tags: PictureTags): Examined['colors'] {
  const profile = statedProfile(tags);
  if (!profile || tags.cmyk) return;
  const numbers = [...profile.toXyz, ...profile.curves.flatMap((curve) => [curve(0), curve(1)])];
  if (numbers.every(Number.isFinite) && profile.curves.every((curve) => curve(0) !== curve(1)))
    return simplified(profile);
  throw new Error('Its numbers describe no colours.');
}

/** Reads a file's tags, the same way on every host. It refuses a profile that is damaged. */
export async function examine(
  name: string,
  file: Uint8Array,
  { colorSpace, float, ignoreProfile }: DecodeOptions,
): Promise<Examined> {
  let tags: PictureTags = {};
  let colors: Examined['colors'] = 'srgb';
  try {
    tags = (await containerOf(file)?.read(file)) ?? tags;
    if (!ignoreProfile) colors = colorsOf(tags);
  } catch (cause) {
    if (!ignoreProfile)
      throw coded(
        cause,
        'DECODE_FAILED',
        `${name} has a damaged colour profile. Save it again, or ${AS_SRGB}.`,
      );
  }
  // A conversion spreads the levels out, so it is worth 16 bits even for an 8-bit result.
  const deep = !!tags.deep && !!colors && (float || colors !== 'srgb');
  // Every decoder reads an ICC profile, and converts once, where a stage would for each draw.
  const decoderConverts = !colors || (!!tags.icc && colorSpace === 'srgb' && !tags.deep && !ignoreProfile);
  const exif = tags.exif && isTiff(tags.exif) ? Uint8Array.from(tags.exif) : undefined;
  return { tags, colors, decoderConverts, deep, exif };
}

export function unsupportedColors(name: string, { codes, cmyk }: PictureTags): FramepipeError {
  const kind = cmyk
    ? 'is CMYK, whose profile browsers do not all apply'
    : codes
      ? `is HDR or has rare colours (primaries ${codes[0]}, transfer ${codes[1]})`
      : 'has a profile made of lookup tables';
  return new FramepipeError(
    'UNSUPPORTED',
    `${name} ${kind}. Convert it to sRGB or Display P3, or ${AS_SRGB}.`,
  );
}
