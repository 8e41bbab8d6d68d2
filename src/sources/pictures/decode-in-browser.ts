import { coded, FramepipeError } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import {
  checkPicture,
  fetchPicture,
  isPixels,
  type DecodeOptions,
  type OpenedPicture,
} from '../../media/pictures.js';
import { decodeToBitmap } from './bitmap.js';
import { readHeader } from './header.js';

export async function decodeInBrowser(source: unknown, options: DecodeOptions): Promise<OpenedPicture> {
  const isUrl = typeof source === 'string' || source instanceof URL;
  const name = isUrl ? String(source).slice(0, 200) : 'The picture';
  try {
    if (isPixels(source)) return { picture: await decodeToBitmap(name, source), colors: source.colorSpace };
    const isBytes = source instanceof ArrayBuffer || ArrayBuffer.isView(source);
    const image = isUrl
      ? await fetchPicture(name, source, options.signal)
      : isBytes
        ? new Blob([source as BufferSource])
        : source;
    const { size, isJpeg, isPlain } =
      image instanceof Blob ? await readHeader(image) : { isPlain: options.colorSpace === 'srgb' };
    checkPicture(name, size, (image as Partial<Blob>).size);
    if (isPlain) return { picture: await decodeToBitmap(name, image, isJpeg) };
    const { decodeManaged } = await lazy('colour profiles', import('./decode-managed.js'));
    return await decodeManaged(name, image, isJpeg, options);
  } catch (cause) {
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
