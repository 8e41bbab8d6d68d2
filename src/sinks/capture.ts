import { abortable, type Abortable } from '../core/abort.js';
import { coded, FramepipeError } from '../core/errors.js';
import type { Color, Rect, Size } from '../core/geometry.js';
import { BorrowedFramebuffer } from '../core/graph/borrowed-framebuffer.js';
import type { GraphNode } from '../core/graph/node.js';
import { checkNode } from '../core/graph/vertex.js';
import type { Pixels } from '../core/media/pictures.js';
import { checkOptions, type ParamSpecs } from '../core/params.js';
import { type StillOptions } from '../core/still/plan-still.js';
import { readNode, readRecipe } from '../core/still/read-still.js';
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
export function capture(node: Capturable, { signal, ...options }: CaptureOptions = {}): Promise<Pixels> {
  return abortable(signal, async () => readPixels(node, checkOptions('capture', CAPTURE_OPTIONS, options)));
}

/** The same as `capture`, as an image file. */
export function captureBlob(
  node: Capturable,
  { signal, ...options }: CaptureBlobOptions = {},
): Promise<Blob> {
  return abortable(signal, async () => {
    const { type, quality, matte, ...extent } = checkOptions('captureBlob', BLOB_OPTIONS, options);
    const reading = readPixels(node, {
      ...extent,
      matte: matte ?? (type === 'image/jpeg' ? [1, 1, 1] : undefined),
    });
    const adapters = (node as Capturable | undefined)?.context?.adapters;
    const pixels = await reading;
    const blob = await (adapters?.encodePicture ?? encodeInBrowser)(pixels, type, quality).catch(
      (cause: unknown) => {
        throw coded(
          cause,
          'ENCODE_FAILED',
          `A ${pixels.width}×${pixels.height} ${type} could not be encoded. Try a smaller size.`,
        );
      },
    );
    if (blob.type === type) return blob;
    throw new FramepipeError(
      'UNSUPPORTED',
      `This browser cannot encode ${type}. Use image/png or image/jpeg.`,
    );
  });
}

async function readPixels(node: Capturable, options: StillOptions): Promise<Pixels> {
  if (options.preview && options.region)
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      'A region is in full-size pixels, so a preview takes none. Leave one of them out.',
    );
  const isFramebuffer = node instanceof BorrowedFramebuffer;
  if (!isFramebuffer) checkNode(node);
  const { size, values } = await (isFramebuffer
    ? readRecipe(node.context, node.toRecipe(), options)
    : readNode(node, options));
  return { width: size[0], height: size[1], data: new Uint8ClampedArray(values.buffer) };
}
