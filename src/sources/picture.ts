import { abortable, type Abortable } from '../base/abort.js';
import { sizeOf, wholeRect, type Rect, type Size } from '../base/geometry.js';
import {
  contextOf,
  Source,
  stored,
  type Description,
  type Framebuffer,
  type FramebufferCache,
  type Recipe,
  type SourceOptions,
  type TextureProvider,
} from '../core/index.js';
import { checkPicture, reducedToFit, type DecodedPicture, type PixelsLike } from '../media/pictures.js';
import { lazy } from '../base/lazy.js';
import { checkOptions, numberList, type ParamSpecs } from '../base/params.js';
import type { ByteProvider } from '../readback/originals.js';
import { decodeInBrowser } from './pictures/decode-in-browser.js';

/** A URL (in Node, a path), a file's bytes, or anything drawable. */
export type PictureInput =
  string | URL | Blob | ArrayBuffer | ArrayBufferView | ImageBitmapSource | PixelsLike;

/** For {@link Picture.load}. */
export interface PictureOptions extends SourceOptions, Abortable {
  /** Displays work from a copy reduced to this longest side, or to fit this `[width, height]`. Captures do not. */
  previewSize?: number | readonly [number, number];
  /** The picture itself is reduced to this longest side or box, for captures too. In Node that speeds up decoding. */
  maxSize?: number | readonly [number, number];
  /** Takes a file's numbers as sRGB, whatever its profile or gamma says. It is for tables and masks. Default false. */
  ignoreProfile?: boolean;
  /** For a HEIC in a browser that cannot read one: `() => import('libheif-js/wasm-bundle.js')`. Node needs only the package. */
  libheif?: () => Promise<unknown>;
}

/** A picture past the texture limit is reduced to this share of it, so that any rotation of it still fits. */
const PREVIEW_SHARE = 0.7;

const BOX = {
  type: 'custom',
  default: [Infinity, Infinity] as Size,
  expected: 'a number of pixels, or [width, height]',
  check(value: unknown) {
    const box = numberList(typeof value === 'number' ? [value, value] : value, 2);
    return box?.every((side) => side >= 1) ? (box as unknown as Size) : undefined;
  },
} as const;

const isLoader = (value: unknown): value is () => Promise<unknown> => typeof value === 'function';

const OPTIONS = {
  previewSize: BOX,
  maxSize: BOX,
  ignoreProfile: { type: 'boolean', default: false },
  libheif: {
    type: 'custom',
    default: undefined,
    expected: 'a function that imports libheif-js',
    check: (value: unknown) => (isLoader(value) ? value : undefined),
  },
} as const satisfies ParamSpecs;

async function within(picture: DecodedPicture, box: Size): Promise<DecodedPicture> {
  const size = reducedToFit(picture.size, box);
  return size ? picture.reduce(size) : picture;
}

/** A still image. It keeps its pixels in main memory, so it comes back by itself after a lost context. */
export class Picture extends Source {
  /** Nothing can be piped into it. */
  readonly takesInput = false;
  private uploaded?: Framebuffer;

  private constructor(
    private readonly full: DecodedPicture,
    private readonly preview: DecodedPicture,
    /** Brings its colours into the context's space, if they are not there. */
    private readonly convert: ((image: Recipe) => Recipe) | undefined,
    /** Its file's EXIF, from the TIFF header on, for {@link captureBlob} or an EXIF parser. */
    readonly exif: Uint8Array | undefined,
    options: SourceOptions,
  ) {
    super('Picture', options);
    this.resize(full.size);
  }

  /** Decodes a picture, turns it upright by its EXIF orientation and converts it to the context's colour space. */
  static async load(source: PictureInput, options: PictureOptions = {}): Promise<Picture> {
    const { context: given, signal, ...rest } = options;
    const open = async (): Promise<Picture> => {
      const { previewSize, ...decoding } = checkOptions('Picture.load', OPTIONS, rest);
      const context = contextOf({ context: given });
      const { colorSpace, precision, adapters } = context;
      const settings = { ...decoding, signal, colorSpace, float: precision === 'float16' };
      const {
        picture: decoded,
        colors = 'srgb',
        exif,
      } = await (adapters.decodePicture ?? decodeInBrowser)(source, settings);
      let full = decoded;
      let preview = full;
      try {
        checkPicture('The picture', full.size);
        full = await within(decoded, decoding.maxSize);
        if (full !== decoded) decoded.close();
        const limit = context.gpu.device.maxTextureSize;
        const most = Math.max(...full.size) > limit ? limit * PREVIEW_SHARE : Infinity;
        preview = await within(full, [Math.min(previewSize[0], most), Math.min(previewSize[1], most)]);
        const converter =
          colors === colorSpace
            ? undefined
            : await lazy('colour profiles', import('../color/from-profile.js'));
        return new Picture(full, preview, converter?.conversionFrom(colors, colorSpace), exif, { context });
      } catch (error) {
        full.close();
        preview.close();
        throw error;
      }
    };
    return abortable(signal, open, (late) => late.dispose());
  }

  override dispose(): void {
    super.dispose();
    this.contextLost();
    this.full.close();
    this.preview.close();
  }

  /** @internal */
  get needsSnapshot(): boolean {
    return this.preview !== this.full;
  }

  /** @internal */
  override contextLost(): void {
    this.uploaded?.release();
    this.uploaded = undefined;
  }

  /** @internal The full size of a reduced picture is on the GPU only while it is captured, a tile at a time. */
  freeze(): Description {
    if (!this.needsSnapshot) return this.describe();
    return this.describeAs(this.full, (_, cache, area) => ({
      framebuffer: this.upload(this.full, cache, area),
      area,
    }));
  }

  /** @internal */
  protected describe(): Description {
    return this.describeAs(this.preview, ({ size }, cache) =>
      (this.uploaded ??= this.upload(this.preview, cache, wholeRect(size))).retain(),
    );
  }

  private describeAs({ size, bytes }: DecodedPicture, fetch: TextureProvider['fetch']): Description {
    const content = this.full.opaque ? 'opaque' : 'premultiplied';
    const provider: ByteProvider = { fetch, bytes };
    const image = stored({ name: this.name, size, fullSize: this.full.size, content, provider });
    return { image: this.convert?.(image) ?? image };
  }

  private upload(picture: DecodedPicture, cache: FramebufferCache, area: Rect): Framebuffer {
    this.checkUsable();
    return cache.upload(sizeOf(area), picture.format ?? 'rgba8', picture.texels(area));
  }
}
