import { FramepipeError } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import type { WorkingSpace } from '../color/gamut.js';
import { displayP3Icc } from '../color/write-icc.js';
import { withMetadata } from './containers.js';
import { exifForExport } from './exif.js';

/** Gives the function that tags a file. sRGB needs no profile: it is what a file with none means. */
export function taggerFor(
  size: Size,
  colorSpace: WorkingSpace,
  exif: Uint8Array | undefined,
  keepLocation: boolean,
): (file: Blob) => Promise<Blob> {
  const metadata = {
    icc: colorSpace === 'srgb' ? undefined : displayP3Icc(),
    exif: exif && exifForExport(exif, size, colorSpace, keepLocation),
  };
  return async (file) => {
    const tagged = await withMetadata(new Uint8Array(await file.arrayBuffer()), metadata, file.type);
    if (tagged) return tagged;
    throw new FramepipeError(
      'UNSUPPORTED',
      `${file.type} cannot be given a profile or EXIF here. Use PNG, JPEG or WebP, or else colorSpace 'srgb' and no exif.`,
    );
  };
}
