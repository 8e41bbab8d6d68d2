// All that a browser needs for a picture with a profile, EXIF or 16 bits, or of a rarer kind. It loads late.
import { createCanvas2D } from '../../base/canvas.js';
import { FramepipeError } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { withMetadata } from '../../media/picture-files/containers.js';
import { decodeDeepPng } from '../../media/picture-files/decode-deep-png.js';
import { decodeHeic } from '../../media/picture-files/decode-heic.js';
import { examine, unsupportedColors, type Examined } from '../../media/picture-files/examine.js';
import { orientationIn } from '../../media/picture-files/exif.js';
import { PNG } from '../../media/picture-files/png.js';
import { checkPicture, type DecodeOptions, type OpenedPicture } from '../../media/pictures.js';
import { decodeElement, decodeToBitmap } from './bitmap.js';
import { decodeSvg, isSvg } from './svg.js';

export async function decodeManaged(
  name: string,
  image: unknown,
  opaque: true | undefined,
  options: DecodeOptions,
): Promise<OpenedPicture> {
  if (!(image instanceof Blob)) return decodeWide(name, image as ImageBitmapSource);
  const file = new Uint8Array(await image.arrayBuffer());
  if (isSvg(file, image.type)) return { picture: await decodeSvg(name, image) };

  const examined = await examine(name, file, options);
  const { tags, colors, decoderConverts, deep, exif } = examined;
  // Some browsers ignore a CMYK profile, and some a PNG's code points.
  if (!colors && (tags.cmyk ? tags.icc : tags.codes && PNG.recognises(file)))
    throw unsupportedColors(name, tags);
  if (deep && PNG.recognises(file))
    return { picture: await decodeDeepPng(file, orientationIn(exif)), colors, exif };

  // Not every browser obeys `colorSpaceConversion`, but none can apply a tag that is not there.
  const untagged = decoderConverts ? undefined : await withMetadata(file, { exif });
  if (untagged) return { picture: await decodeToBitmap(name, untagged, opaque), colors, exif };
  try {
    if (options.ignoreProfile)
      return { picture: await decodeToBitmap(name, image, opaque, { colorSpaceConversion: 'none' }), exif };
    if (options.colorSpace !== 'srgb') return { ...(await decodeWide(name, image)), exif };
    return { picture: await decodeToBitmap(name, image, opaque), exif };
  } catch (error) {
    if (!tags.heic) throw error;
    return decodeByLibheif(name, file, examined, options);
  }
}

/** Has the browser convert to Display P3. One that cannot gives sRGB, and says so. */
async function decodeWide(name: string, image: ImageBitmapSource): Promise<OpenedPicture> {
  if ('decode' in image) await decodeElement(name, image);
  // WebKit would premultiply a bitmap twice, or a frame not at all, in making another from it.
  const drawable = 'close' in image ? image : await createImageBitmap(image);
  try {
    const size =
      'width' in drawable
        ? ([drawable.width, drawable.height] as const)
        : ([drawable.displayWidth, drawable.displayHeight] as const);
    checkPicture(name, size);
    const canvas = createCanvas2D(size, { colorSpace: 'display-p3', willReadFrequently: true });
    canvas.drawImage(drawable, 0, 0);
    const pixels = canvas.getImageData(0, 0, ...size);
    return { picture: await decodeToBitmap(name, pixels), colors: pixels.colorSpace };
  } finally {
    if (drawable !== image) drawable.close();
  }
}

async function decodeByLibheif(
  name: string,
  file: Uint8Array,
  { tags, colors, exif }: Examined,
  { libheif }: DecodeOptions,
): Promise<OpenedPicture> {
  if (!libheif) {
    throw new FramepipeError(
      'MISSING_DEPENDENCY',
      `${name} is a HEIC, which this browser cannot read. Install libheif-js, and pass a { libheif } that imports it.`,
    );
  }
  if (!colors) throw unsupportedColors(name, tags);
  const pixels = await decodeHeic(name, file, await lazy('HEIC', libheif()));
  return { picture: await decodeToBitmap(name, pixels), colors, exif };
}
