import { createCanvas2D, type AnyCanvas } from '../../base/canvas.js';
import { coded, FramepipeError } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import { checkPicture, fetchPicture, isPixels, type DecodedPicture } from '../../media/pictures.js';
import { readHeader } from './header.js';

const PREMULTIPLIED: ImageBitmapOptions = { premultiplyAlpha: 'premultiply' };
/** Pixels scanned for alpha at a time, so that a large photo needs no second copy. */
const SCAN_PIXELS = 2 ** 20;

export async function decodeInBrowser(
  source: unknown,
  signal: AbortSignal | undefined,
): Promise<DecodedPicture> {
  const isUrl = typeof source === 'string' || source instanceof URL;
  const name = isUrl ? String(source).slice(0, 200) : 'The picture';
  let bitmap: ImageBitmap | undefined;
  try {
    const image = isUrl ? await fetchPicture(name, source, signal) : toDrawable(source);
    const { size, isJpeg } = image instanceof Blob ? await readHeader(image) : {};
    checkPicture(name, size, (image as Partial<Blob>).size);
    if ('decode' in image) await decodeElement(name, image);
    bitmap = await (image instanceof Blob && image.type === 'image/svg+xml'
      ? decodeSvg(name, image)
      : createImageBitmap(isDecoded(image) ? painted(image) : image, PREMULTIPLIED));
    return wrap(bitmap, isJpeg ?? scanOpaque(bitmap));
  } catch (cause) {
    bitmap?.close();
    if ((cause as Error).name === 'SecurityError') {
      throw new FramepipeError('BLOCKED_ORIGIN', `${name} comes from another origin. Load it with CORS.`, {
        cause,
      });
    }
    throw coded(
      cause,
      'DECODE_FAILED',
      `${name} is not an image that this browser can read. Use a whole PNG, JPEG, WebP or AVIF.`,
    );
  }
}

function toDrawable(source: unknown): ImageBitmapSource {
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return new Blob([source as BufferSource]);
  if (!isPixels(source) || source instanceof ImageData) return source as ImageBitmapSource;
  return new ImageData(new Uint8ClampedArray(source.data), source.width, source.height);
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

/** Browsers rasterise SVG only through an element. */
async function decodeSvg(name: string, blob: Blob): Promise<ImageBitmap> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  try {
    await decodeElement(name, image);
    return await createImageBitmap(image, PREMULTIPLIED);
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** A drawing takes its memory only when it is rasterised. */
async function decodeElement(name: string, image: HTMLImageElement): Promise<void> {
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
