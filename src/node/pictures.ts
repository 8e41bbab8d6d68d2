import { readFile, stat } from 'node:fs/promises';
import type sharp from 'sharp';
import type { CreateRaw } from 'sharp';
import { coded, FramepipeError, show } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import { decodeHeic } from '../media/picture-files/decode-heic.js';
import { deepPicture } from '../media/picture-files/deep-picture.js';
import { examine, unsupportedColors, type Examined } from '../media/picture-files/examine.js';
import {
  checkPicture,
  fetchPicture,
  isOpaque,
  isPixels,
  reducedToFit,
  type DecodedPicture,
  type DecodeOptions,
  type Encoding,
  type OpenedPicture,
  type Pixels,
} from '../media/pictures.js';
import { WeakSpare } from '../media/spare-buffers.js';
import { optional } from './optional.js';

const ENCODERS: Readonly<Record<string, 'png' | 'jpeg' | 'webp' | 'avif' | 'tiff'>> = {
  'image/png': 'png',
  'image/jpeg': 'jpeg',
  'image/webp': 'webp',
  'image/avif': 'avif',
  'image/tiff': 'tiff',
};

async function loadSharp(): Promise<typeof sharp> {
  return (await optional('sharp', 'Reading and writing picture files', () => import('sharp'))).default;
}

export async function decodePicture(source: unknown, options: DecodeOptions): Promise<OpenedPicture> {
  if (isPixels(source)) {
    const { width, height, data } = source;
    if (!(
      Number.isInteger(width) &&
      width > 0 &&
      Number.isInteger(height) &&
      height > 0 &&
      data.length === width * height * 4
    )) {
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `A ${show(width)}×${show(height)} picture has ${data.length} bytes. Give 4 for each pixel.`,
      );
    }
    const size: Size = [width, height];
    const reduced = reducedToFit(size, options.maxSize);
    const picture =
      (reduced && reduceIfOpaque(data, size, reduced)) ?? fromStraight(new Uint8Array(data), size);
    return { picture: await picture, colors: source.colorSpace };
  }
  const name =
    typeof source === 'string' || source instanceof URL ? String(source).slice(0, 200) : 'The picture';
  const bytes = await bytesOf(name, source, options.signal).catch((cause: unknown) => {
    throw coded(cause, 'LOAD_FAILED', `${name} could not be read. Check the path.`);
  });
  const examined = await examine(name, bytes, options);
  const { tags, colors, decoderConverts, exif } = examined;
  // sharp reads no code points, and libheif no profile.
  if (!colors && (tags.codes || tags.heic)) throw unsupportedColors(name, tags);
  try {
    if (tags.heic) return { picture: await decodeByLibheif(name, bytes), colors, exif };
    const picture = await decodeBySharp(name, bytes, examined, options.maxSize);
    return { picture, colors: decoderConverts ? 'srgb' : colors, exif };
  } catch (cause) {
    throw coded(
      cause,
      'DECODE_FAILED',
      `${name} is not an image that sharp can read. Use a whole PNG, JPEG, WebP, AVIF or TIFF.`,
    );
  }
}

export async function decodeStill(file: Uint8Array): Promise<Uint8Array> {
  const open = await loadSharp();
  return open(file, { limitInputPixels: false, failOn: 'error' })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer();
}

async function decodeBySharp(
  name: string,
  bytes: Uint8Array,
  { tags, decoderConverts, deep }: Examined,
  maxSize: Size,
): Promise<DecodedPicture> {
  const open = await loadSharp();
  const { autoOrient, hasAlpha } = await open(bytes, { limitInputPixels: false }).metadata();
  const size: Size = [autoOrient.width, autoOrient.height];
  checkPicture(name, size);
  const image = open(bytes, { limitInputPixels: false, failOn: 'error', ignoreIcc: !decoderConverts })
    .autoOrient()
    .toColourspace(deep ? 'rgb16' : 'srgb')
    .ensureAlpha();
  // Left to itself, sharp converts a 16-bit picture's profile to Display P3.
  if (decoderConverts && tags.deep) image.withIccProfile('srgb');
  const reduced = reducedToFit(size, maxSize);
  // A JPEG or a WebP is then never decoded at full size.
  if (reduced) image.resize(...reduced, { fit: 'fill' });
  const { data, info } = await image
    .raw({ depth: deep ? 'ushort' : 'uchar' })
    .toBuffer({ resolveWithObject: true });
  return deep
    ? deepPicture(new Uint16Array(data.buffer, data.byteOffset, data.length / 2), [info.width, info.height])
    : fromStraight(data, [info.width, info.height], !hasAlpha || isOpaque(data));
}

async function decodeByLibheif(name: string, bytes: Uint8Array): Promise<DecodedPicture> {
  const libheif = await optional<unknown>(
    'libheif-js',
    'Reading HEIC',
    () => import('libheif-js/wasm-bundle.js'),
  );
  const { width, height, data } = await decodeHeic(name, bytes, libheif);
  return fromStraight(new Uint8Array(data.buffer), [width, height]);
}

export async function encodePicture(
  { width, height, data }: Pixels,
  { type, quality, opaque, tag, hasExif }: Encoding,
): Promise<Blob> {
  if (!Object.hasOwn(ENCODERS, type)) {
    throw new FramepipeError(
      'UNSUPPORTED',
      `${show(type)} cannot be encoded. Use one of ${Object.keys(ENCODERS).join(', ')}.`,
    );
  }
  const format = ENCODERS[type]!;
  if (hasExif && format === 'tiff')
    throw new FramepipeError(
      'UNSUPPORTED',
      'sharp writes no EXIF in a TIFF. Use another type, or leave exif out.',
    );
  // Given a quality, sharp would turn a PNG into a palette image.
  const options =
    quality === undefined || format === 'png' ? {} : { quality: Math.max(1, Math.round(quality * 100)) };
  const image = (await loadSharp())(data, { raw: { width, height, channels: 4 }, limitInputPixels: false });
  // An alpha that says nothing would make the file larger, and slower to write.
  if (opaque) image.removeAlpha();
  const fileOf = async (encoder: typeof image): Promise<Blob> =>
    new Blob([await encoder.toBuffer()], { type });
  if (!tag) return fileOf(image.toFormat(format, options));
  if (format !== 'avif' && format !== 'tiff') return tag(await fileOf(image.toFormat(format, options)));
  // sharp converts to any profile that it is given, but carries one over as it is.
  const tagged = await tag(await fileOf(image.png({ compressionLevel: 0 })));
  const carrier = (await loadSharp())(await tagged.arrayBuffer(), {
    limitInputPixels: false,
  }).keepIccProfile();
  return fileOf((hasExif ? carrier.keepExif() : carrier).toFormat(format, options));
}

async function bytesOf(name: string, source: unknown, signal: AbortSignal | undefined): Promise<Uint8Array> {
  if (typeof source === 'string' || source instanceof URL) {
    if (/^(https?|data|blob):/.test(String(source)))
      return bytesOf(name, await fetchPicture(name, source, signal), signal);
    const path = String(source).startsWith('file:') ? new URL(source) : source;
    checkPicture(name, undefined, (await stat(path)).size);
    return readFile(path, { signal });
  }
  if (source instanceof Blob) {
    checkPicture(name, undefined, source.size);
    return new Uint8Array(await source.arrayBuffer());
  }
  if (source instanceof ArrayBuffer) return bytesOf(name, new Uint8Array(source), signal);
  if (ArrayBuffer.isView(source)) {
    checkPicture(name, undefined, source.byteLength);
    // The caller may reuse its bytes while they are being decoded.
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  }
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `Picture.load was given ${show(source)}. Pass a path, a URL, a Blob, bytes or { width, height, data }.`,
  );
}

/** Premultiplies `data` in place. */
function fromStraight(data: Uint8Array, size: Size, opaque = isOpaque(data)): DecodedPicture {
  for (let at = 0; !opaque && at < data.length; at += 4) {
    const alpha = data[at + 3]!;
    if (alpha === 255) continue;
    for (let channel = at; channel < at + 3; channel++) data[channel] = (data[channel]! * alpha + 127) / 255;
  }
  const [width, height] = size;
  return {
    size,
    opaque,
    bytes: data,
    texels: ([x, y]) => ({ data: data.subarray((y * width + x) * 4), rowLength: width }),
    reduce: (reduced) =>
      reduceIfOpaque(data, size, reduced) ??
      reduceRaw(data, { width, height, channels: 4, premultiplied: true }, reduced),
    close: () => {},
  };
}

async function reduceRaw(data: Uint8Array, raw: CreateRaw, size: Size): Promise<DecodedPicture> {
  const image = (await loadSharp())(data, { raw, limitInputPixels: false }).resize(...size, { fit: 'fill' });
  return fromStraight(await image.ensureAlpha().raw().toBuffer(), size, raw.channels === 3 || undefined);
}

const spare = /* @__PURE__ */ new WeakSpare();

/** sharp shrinks three channels several times as fast as four, which it premultiplies. `data` is read before this returns. */
function reduceIfOpaque(
  data: Uint8Array | Uint8ClampedArray,
  [width, height]: Size,
  reduced: Size,
): Promise<DecodedPicture> | undefined {
  const length = width * height * 3;
  const from = new DataView(data.buffer, data.byteOffset, data.length);
  // Each pixel's alpha is written too, and then covered by the next pixel.
  const to = new DataView(spare.take(length + 1).buffer);
  for (let read = 0, written = 0; written < length; read += 4, written += 3) {
    const pixel = from.getUint32(read, true);
    if (pixel >>> 24 !== 255) return;
    to.setUint32(written, pixel, true);
  }
  const rgb = new Uint8Array(to.buffer, 0, length);
  return reduceRaw(rgb, { width, height, channels: 3 }, reduced).finally(() => spare.give(rgb.buffer));
}
