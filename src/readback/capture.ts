import type { Abortable } from '../base/abort.js';
import { BorrowedFramebuffer, checkNode, type Context, type GraphNode } from '../core/index.js';
import { coded, FramepipeError } from '../base/errors.js';
import type { Color, Rect, Size } from '../base/geometry.js';
import { isOpaque, type Pixels } from '../media/pictures.js';
import { slowCall, type ParamSpecs } from '../base/params.js';
import { readNode, readImage, type ReadbackOptions } from './read-node.js';
import { encodeInBrowser } from './encode-in-browser.js';

/** Any node, or a framebuffer that a {@link Target} was lent. */
export type Capturable = GraphNode | BorrowedFramebuffer;

interface Extent extends Abortable {
  /** The part to capture, in full-size pixels. */
  region?: Rect;
  /** Scales the image, or its `region`, to this size. */
  size?: Size;
}

/** For {@link capture}. */
export interface CaptureOptions extends Extent {
  /** Gives the stored bytes instead of straight alpha. */
  premultiplied?: boolean;
  /** Reads what displays see, which for a picture with a `previewSize` is its reduced copy. It suits thumbnails. */
  preview?: boolean;
  /**
   * An array to fill, with exactly four bytes for each pixel. In a run of captures it saves making and collecting
   * a new one each time. Its old contents are lost, even if the capture fails or is aborted.
   */
  into?: Uint8ClampedArray<ArrayBuffer> | Uint8Array<ArrayBuffer>;
}

/** For {@link captureBlob}. */
export interface CaptureBlobOptions extends Extent {
  /** Default `image/png`. If the platform cannot encode it, the call rejects rather than giving another. */
  type?: string;
  /** From 0 to 1, for lossy types. */
  quality?: number;
  /** The colour behind translucent pixels. JPEG has no alpha, so there it defaults to white. */
  matte?: Color;
}

const EXTENT = {
  region: { type: 'rect', default: undefined },
  size: { type: 'size', default: undefined },
} as const satisfies ParamSpecs;

const CAPTURE_OPTIONS = {
  ...EXTENT,
  premultiplied: { type: 'boolean', default: undefined },
  preview: { type: 'boolean', default: undefined },
  into: {
    type: 'custom',
    default: undefined,
    expected: 'a Uint8ClampedArray or a Uint8Array',
    check: (value) =>
      ArrayBuffer.isView(value) && Object.prototype.toString.call(value).includes('Uint8')
        ? new Uint8Array(value.buffer as ArrayBuffer, value.byteOffset, value.byteLength)
        : undefined,
  },
} as const satisfies ParamSpecs;

const BLOB_OPTIONS = {
  ...EXTENT,
  type: {
    type: 'custom',
    default: 'image/png',
    expected: "a media type, such as 'image/jpeg'",
    check: (value) => (typeof value === 'string' ? value.toLowerCase() : undefined),
  },
  quality: { type: 'number', default: undefined, limits: [0, 1] },
  matte: { type: 'color', default: undefined },
} as const satisfies ParamSpecs;

/** The pixels of any node, at full size, as the graph stands at this call. */
export function capture(node: Capturable, options: CaptureOptions = {}): Promise<Pixels> {
  return slowCall('capture', CAPTURE_OPTIONS, options, async ({ into, ...rest }) => {
    return (await readPixels(node, { ...rest, arrayFor: into && ((size) => fitted(into, size)) })).pixels;
  });
}

function fitted(into: Uint8Array<ArrayBuffer>, [width, height]: Size): Uint8Array<ArrayBuffer> {
  if (into.length === width * height * 4) return into;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `into has ${into.length} bytes. A ${width}×${height} capture needs ${width * height * 4}.`,
  );
}

/** The pixels of a context's last file, which its next one reads into unless they have been collected. */
const spares = new WeakMap<Context, WeakRef<ArrayBuffer>>();

function takeSpare(context: Context, [width, height]: Size): Uint8Array<ArrayBuffer> {
  const [spare, length] = [spares.get(context)?.deref(), width * height * 4];
  spares.delete(context);
  return new Uint8Array(spare?.byteLength === length ? spare : new ArrayBuffer(length));
}

/** The same as `capture`, as an image file. */
export function captureBlob(node: Capturable, options: CaptureBlobOptions = {}): Promise<Blob> {
  return slowCall('captureBlob', BLOB_OPTIONS, options, async ({ type, quality, matte, ...extent }) => {
    const context = (node as Capturable | undefined)?.context as Context;
    const { pixels, opaque } = await readPixels(node, {
      ...extent,
      arrayFor: (size) => takeSpare(context, size),
      matte: matte ?? (type === 'image/jpeg' ? [1, 1, 1] : undefined),
    });
    const encoding = { type, quality, opaque: opaque || isOpaque(pixels.data) };
    const blob = await (context.adapters.encodePicture ?? encodeInBrowser)(pixels, encoding).catch(
      (cause: unknown) => {
        throw coded(
          cause,
          'ENCODE_FAILED',
          `A ${pixels.width}×${pixels.height} ${type} could not be encoded. Try a smaller size.`,
        );
      },
    );
    spares.set(context, new WeakRef(pixels.data.buffer));
    if (blob.type === type) return blob;
    throw new FramepipeError(
      'UNSUPPORTED',
      `This browser cannot encode ${type}. Use image/png or image/jpeg.`,
    );
  });
}

async function readPixels(
  node: Capturable,
  options: ReadbackOptions,
): Promise<{ pixels: Pixels; opaque: boolean }> {
  if (options.preview && options.region)
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      'A region is in full-size pixels, so a preview takes none. Leave one of them out.',
    );
  const isFramebuffer = node instanceof BorrowedFramebuffer;
  if (!isFramebuffer) checkNode(node);
  const { size, values, opaque } = await (isFramebuffer
    ? readImage({ context: node.context, image: node.toRecipe(), lasts: false }, options)
    : readNode(node, options));
  const data = new Uint8ClampedArray(values.buffer, values.byteOffset, values.length);
  return { pixels: { width: size[0], height: size[1], data }, opaque };
}
