import { abortable, type Abortable } from '../base/abort.js';
import { sizeOf, wholeRect, type Rect, type Size } from '../base/geometry.js';
import {
  contextOf,
  Source,
  stored,
  type Description,
  type Framebuffer,
  type FramebufferCache,
  type SourceOptions,
  type TextureProvider,
} from '../core/index.js';
import { checkPicture, reducedToFit, type DecodedPicture, type PixelsLike } from '../media/pictures.js';
import { checkOptions, numberList, type ParamSpecs } from '../base/params.js';
import type { Freezable } from '../readback/snapshot.js';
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

const OPTIONS = { previewSize: BOX, maxSize: BOX } as const satisfies ParamSpecs;

async function within(picture: DecodedPicture, box: Size): Promise<DecodedPicture> {
  const size = reducedToFit(picture.size, box);
  return size ? picture.reduce(size) : picture;
}

/** A still image. It keeps its pixels in main memory, so it comes back by itself after a lost context. */
export class Picture extends Source implements Freezable {
  /** Nothing can be piped into it. */
  readonly takesInput = false;
  private uploaded?: Framebuffer;

  private constructor(
    private readonly full: DecodedPicture,
    private readonly preview: DecodedPicture,
    options: SourceOptions,
  ) {
    super('Picture', options);
    this.resize(full.size);
  }

  /** Decodes a picture, turns it upright by its EXIF orientation and converts it to sRGB. */
  static async load(
    source: PictureInput,
    { context: given, signal, ...options }: PictureOptions = {},
  ): Promise<Picture> {
    const open = async (): Promise<Picture> => {
      const { previewSize, maxSize } = checkOptions('Picture.load', OPTIONS, options);
      const context = contextOf({ context: given });
      const decoded = await (context.adapters.decodePicture ?? decodeInBrowser)(source, signal, maxSize);
      let full = decoded;
      let preview = full;
      try {
        checkPicture('The picture', full.size);
        full = await within(decoded, maxSize);
        if (full !== decoded) decoded.close();
        const limit = context.gpu.device.maxTextureSize;
        const most = Math.max(...full.size) > limit ? limit * PREVIEW_SHARE : Infinity;
        preview = await within(full, [Math.min(previewSize[0], most), Math.min(previewSize[1], most)]);
        return new Picture(full, preview, { context });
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

  private describeAs({ size }: DecodedPicture, fetch: TextureProvider['fetch']): Description {
    const content = this.full.opaque ? 'opaque' : 'premultiplied';
    return {
      image: stored({ name: this.name, size, fullSize: this.full.size, content, provider: { fetch } }),
    };
  }

  private upload(picture: DecodedPicture, cache: FramebufferCache, area: Rect): Framebuffer {
    this.checkUsable();
    return cache.upload(sizeOf(area), 'rgba8', picture.texels(area));
  }
}
