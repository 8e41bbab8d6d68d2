import { createCanvas2D, type AnyCanvas } from '../../base/canvas.js';
import type { Size } from '../../base/geometry.js';
import { checkPicture, isPixels, type DecodedPicture } from '../../media/pictures.js';

const PREMULTIPLIED: ImageBitmapOptions = { premultiplyAlpha: 'premultiply' };
/** Pixels scanned for alpha at a time, so that a large photo needs no second copy. */
const SCAN_PIXELS = 2 ** 20;

/** Has the browser decode a file, pixels or anything drawable. The numbers of pixels are kept, whatever their space. */
export async function decodeToBitmap(
  name: string,
  source: unknown,
  opaque?: true,
  options?: ImageBitmapOptions,
): Promise<DecodedPicture> {
  const image = isPixels(source)
    ? new ImageData(new Uint8ClampedArray(source.data), source.width, source.height)
    : (source as ImageBitmapSource);
  if ('decode' in image) await decodeElement(name, image);
  const bitmap = await createImageBitmap(isDecoded(image) ? painted(image) : image, {
    ...PREMULTIPLIED,
    ...options,
  });
  try {
    return wrap(bitmap, opaque ?? scanOpaque(bitmap));
  } catch (error) {
    bitmap.close();
    throw error;
  }
}

function isDecoded(image: unknown): image is ImageBitmap | VideoFrame {
  return 'close' in Object(image);
}

/** WebKit premultiplies a bitmap twice if it is made from another, and not at all if from a frame. */
function painted(image: ImageBitmap | VideoFrame): AnyCanvas {
  const copy = createCanvas2D(
    'width' in image ? [image.width, image.height] : [image.displayWidth, image.displayHeight],
  );
  copy.drawImage(image, 0, 0);
  return copy.canvas;
}

/** A drawing takes its memory only when it is rasterised. */
export async function decodeElement(name: string, image: HTMLImageElement): Promise<void> {
  await image.decode();
  checkPicture(name, [image.naturalWidth, image.naturalHeight]);
}

/** Worth a scan: filters on an opaque picture need no alpha conversions. */
function scanOpaque(bitmap: ImageBitmap): boolean {
  const { width, height } = bitmap;
  const rows = Math.min(height, Math.ceil(SCAN_PIXELS / width));
  const strip = createCanvas2D([width, rows], { willReadFrequently: true });
  strip.globalCompositeOperation = 'copy';
  for (let top = 0; top < height; top += rows) {
    strip.drawImage(bitmap, 0, -top);
    const { data } = strip.getImageData(0, 0, width, Math.min(rows, height - top));
    for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] !== 255) return false;
  }
  return true;
}

function wrap(bitmap: ImageBitmap, opaque: boolean): DecodedPicture {
  return {
    size: [bitmap.width, bitmap.height],
    opaque,
    texels: ([x, y]) => ({ drawable: bitmap, origin: [x, y] }),
    reduce: async ([resizeWidth, resizeHeight]: Size) =>
      wrap(
        await createImageBitmap(opaque ? bitmap : painted(bitmap), {
          ...PREMULTIPLIED,
          resizeWidth,
          resizeHeight,
          resizeQuality: 'high',
        }),
        opaque,
      ),
    close: () => bitmap.close(),
  };
}
