import { FramepipeError } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import type { Bytes } from '../binary.js';
import type { WorkingSpace } from '../color/gamut.js';
import { isTiff, Tiff, type Directory, type Tree } from './tiff-directory.js';

const [ORIENTATION, EXIF_DIRECTORY, GPS_DIRECTORY] = [0x0112, 0x8769, 0x8825];
const [COLOR_SPACE, WIDTH, HEIGHT] = [0xa001, 0xa002, 0xa003];
const [SRGB, SEE_THE_PROFILE] = [1, 0xffff];

/**
 * What is kept of the first directory: description, make, model, resolution, software, date, artist, chroma siting, rating,
 * copyright, and Windows' title, comment, author, keywords and subject. The rest describes the old pixels, or is XMP
 * or IPTC, which may hold a location.
 */
const KEPT = [
  0x010e, 0x010f, 0x0110, 0x011a, 0x011b, 0x0128, 0x0131, 0x0132, 0x013b, 0x0213, 0x4746, 0x8298, 0x9c9b,
  0x9c9c, 0x9c9d, 0x9c9e, 0x9c9f,
];

/**
 * What is dropped of the camera's directory. The maker's note cannot be moved, and may hold a location and a
 * thumbnail. Then come the subject's place in the old frame, the old colours' index and gamma, and Windows' padding.
 */
const DROPPED = [0x927c, 0x9214, 0xa214, 0xa005, 0xa500, 0xea1c];

/** A JPEG's one segment, with room for the fields that are added. */
const MAX_BYTES = 65_000;

/** From 1 to 8, as EXIF numbers them. */
export function orientationIn(exif: Uint8Array | undefined): number {
  const tiff = exif && isTiff(exif) ? new Tiff(exif) : undefined;
  const orientation = tiff?.numberIn(tiff.first.get(ORIENTATION)) ?? 1;
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

/** What says who took a picture, when and how. The thumbnail, which would show what a crop hides, is not in it. */
export function descriptionIn(tiff: Tiff, keepLocation: boolean): Tree {
  const { first } = tiff;
  const under = (tag: number): Directory => tiff.directoryAt(tiff.numberIn(first.get(tag)));
  const tree: Tree = new Map([...first].filter(([tag]) => KEPT.includes(tag)));
  tree.set(EXIF_DIRECTORY, new Map([...under(EXIF_DIRECTORY)].filter(([tag]) => !DROPPED.includes(tag))));
  const location = under(GPS_DIRECTORY);
  if (keepLocation && location.size) tree.set(GPS_DIRECTORY, location);
  return tree;
}

function bytesIn(tree: Tree): number {
  return [...tree.values()].reduce(
    (sum, value) => sum + 13 + (value instanceof Map ? bytesIn(value) : value.bytes.length),
    6,
  );
}

export const fitsInJpeg = (tree: Tree): boolean => bytesIn(tree) <= MAX_BYTES;

/** A source's EXIF, made true of an upright export. */
export function exifForExport(
  exif: Uint8Array,
  [width, height]: Size,
  colorSpace: WorkingSpace,
  keepLocation: boolean,
): Bytes {
  if (!isTiff(exif))
    throw new FramepipeError(
      'INVALID_METADATA',
      "exif does not start with a TIFF header. Pass a Picture's exif, or leave it out.",
    );
  const tiff = new Tiff(exif);
  const tree = descriptionIn(tiff, keepLocation);
  if (!fitsInJpeg(tree))
    throw new FramepipeError('TOO_LARGE', `exif is over ${MAX_BYTES} bytes. Leave it out.`);
  tree.set(ORIENTATION, tiff.short(1));
  (tree.get(EXIF_DIRECTORY) as Tree)
    .set(WIDTH, tiff.long(width))
    .set(HEIGHT, tiff.long(height))
    .set(COLOR_SPACE, tiff.short(colorSpace === 'srgb' ? SRGB : SEE_THE_PROFILE));
  return tiff.write(tree);
}
