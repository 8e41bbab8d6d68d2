import { coded, FramepipeError } from '../base/errors.js';
import type { Color, Size } from '../base/geometry.js';
import { lazy } from '../base/lazy.js';
import { slowCall, type Params, type ParamSpecs } from '../base/params.js';
import { isOpaque, type Encoding } from '../media/pictures.js';
import { WeakSpare } from '../media/spare-buffers.js';
import { EXTENT, readPixels, withSubject, type Capturable, type Extent } from './capture.js';
import { encodeInBrowser } from './encode-in-browser.js';
import { encodePng } from './encode-png.js';
import { readWords } from './read-words.js';
import type { Subject } from './readback.js';

/** For {@link captureBlob}. */
export interface CaptureBlobOptions extends Extent {
  /** Default `image/png`. If the platform cannot encode it, the call rejects rather than giving another. */
  type?: string;
  /** From 0 to 1, for lossy types. */
  quality?: number;
  /** The colour behind translucent pixels. JPEG has no alpha, so there it defaults to white. */
  matte?: Color;
  /** Bits for each channel. 16 is for a PNG, and is worth it in a `float16` context. Default 8. */
  bitDepth?: 8 | 16;
  /**
   * A {@link Picture}'s `exif`, to carry into the file. Its orientation is reset and its size renewed, and its
   * thumbnail and maker's note are left out. By default a file has no metadata.
   */
  exif?: Uint8Array;
  /** Whether that includes where the picture was taken. Default false. */
  keepLocation?: boolean;
}

const OPTIONS = {
  ...EXTENT,
  type: {
    type: 'custom',
    default: 'image/png',
    expected: "a media type, such as 'image/jpeg'",
    check: (value) => (typeof value === 'string' ? value.toLowerCase() : undefined),
  },
  quality: { type: 'number', default: undefined, limits: [0, 1] },
  matte: { type: 'color', default: undefined },
  bitDepth: {
    type: 'custom',
    default: 8,
    expected: '8 or 16',
    check: (value) => (value === 8 || value === 16 ? value : undefined),
  },
  exif: {
    type: 'custom',
    default: undefined,
    expected: "a Picture's exif",
    check: (value) => (value instanceof Uint8Array ? value : undefined),
  },
  keepLocation: { type: 'boolean', default: false },
} as const satisfies ParamSpecs;

/** The pixels of the last file, which the next one reads into. */
const spare = /* @__PURE__ */ new WeakSpare();

/** The same as `capture`, as an image file. One in Display P3 has that profile. */
export function captureBlob(node: Capturable, options: CaptureBlobOptions = {}): Promise<Blob> {
  return slowCall('captureBlob', OPTIONS, options, async (settings) => {
    const { type, bitDepth } = settings;
    if (bitDepth === 16 && type !== 'image/png')
      throw new FramepipeError('UNSUPPORTED', `${type} cannot have 16 bits. Use image/png.`);
    const blob = await withSubject(node, (subject) => fileOf(subject, settings));
    if (blob.type === type) return blob;
    throw new FramepipeError(
      'UNSUPPORTED',
      `This browser cannot encode ${type}. Use image/png or image/jpeg.`,
    );
  });
}

async function fileOf(subject: Subject, settings: Params<typeof OPTIONS>): Promise<Blob> {
  const { context } = subject;
  const { type, quality, exif, region, size, colorSpace = context.colorSpace } = settings;
  const reading = {
    region,
    size,
    colorSpace,
    matte: settings.matte ?? (type === 'image/jpeg' ? ([1, 1, 1] as const) : undefined),
  };

  async function encoded(size: Size, encode: (tag?: Encoding['tag']) => Promise<Blob>): Promise<Blob> {
    const tagging =
      (exif || colorSpace !== 'srgb') &&
      (await lazy('metadata', import('../media/picture-files/tag-export.js')));
    return encode(
      tagging ? tagging.taggerFor(size, colorSpace, exif, settings.keepLocation) : undefined,
    ).catch((cause: unknown) => {
      throw coded(
        cause,
        'ENCODE_FAILED',
        `A ${size.join('×')} ${type} could not be encoded. Try a smaller size.`,
      );
    });
  }

  if (settings.bitDepth === 16) {
    const samples = await readWords(subject, reading);
    return encoded(samples.size, (tag) => encodePng(samples).then(tag));
  }
  const { pixels, opaque } = await readPixels(subject, {
    ...reading,
    arrayFor: ([width, height]) => spare.take(4 * width * height),
  });
  const encode = context.adapters.encodePicture ?? encodeInBrowser;
  const blob = await encoded([pixels.width, pixels.height], (tag) =>
    encode(pixels, { type, quality, opaque: opaque || isOpaque(pixels.data), hasExif: !!exif, tag }),
  );
  spare.give(pixels.data.buffer);
  return blob;
}
