import type { Abortable } from '../base/abort.js';
import { BorrowedFramebuffer, checkNode, type GraphNode } from '../core/index.js';
import { FramepipeError } from '../base/errors.js';
import type { Rect, Size } from '../base/geometry.js';
import type { WorkingSpace } from '../media/color/gamut.js';
import type { Pixels } from '../media/pictures.js';
import { slowCall, type ParamSpecs } from '../base/params.js';
import { readImage, type ReadbackOptions } from './read-node.js';
import { withSnapshot, type Subject } from './readback.js';

/** Any node, or a framebuffer that a {@link Target} was lent. */
export type Capturable = GraphNode | BorrowedFramebuffer;

export interface Extent extends Abortable {
  /** The part to capture, in full-size pixels. */
  region?: Rect;
  /** Scales the image, or its `region`, to this size. */
  size?: Size;
  /** Converts the image to this space. Default: the context's. */
  colorSpace?: WorkingSpace;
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

export const EXTENT = {
  region: { type: 'rect', default: undefined },
  size: { type: 'size', default: undefined },
  colorSpace: { type: 'choice', options: ['srgb', 'display-p3'], default: undefined },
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

/** The pixels of any node, at full size, as the graph stands at this call. */
export function capture(node: Capturable, options: CaptureOptions = {}): Promise<Pixels> {
  return slowCall('capture', CAPTURE_OPTIONS, options, async ({ into, ...rest }) => {
    if (rest.preview && rest.region)
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        'A region is in full-size pixels, so a preview takes none. Leave one of them out.',
      );
    const reading = { ...rest, arrayFor: into && ((size: Size) => fitted(into, size)) };
    return (await withSubject(node, (subject) => readPixels(subject, reading), rest.preview)).pixels;
  });
}

function fitted(into: Uint8Array<ArrayBuffer>, [width, height]: Size): Uint8Array<ArrayBuffer> {
  if (into.length === width * height * 4) return into;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `into has ${into.length} bytes. A ${width}×${height} capture needs ${width * height * 4}.`,
  );
}

/** Has `read` draw a node as it stands now, or a framebuffer. */
export function withSubject<T>(
  node: Capturable,
  read: (subject: Subject) => Promise<T>,
  preview?: boolean,
): Promise<T> {
  if (node instanceof BorrowedFramebuffer)
    return read({ context: node.context, image: node.toRecipe(), lasts: false });
  checkNode(node);
  return withSnapshot(node, read, undefined, preview);
}

export async function readPixels(
  subject: Subject,
  options: ReadbackOptions,
): Promise<{ pixels: Pixels; opaque: boolean }> {
  const { colorSpace = subject.context.colorSpace } = options;
  const { size, values, opaque } = await readImage(subject, options);
  const data = new Uint8ClampedArray(values.buffer, values.byteOffset, values.length);
  return {
    pixels: { width: size[0], height: size[1], data, ...(colorSpace !== 'srgb' && { colorSpace }) },
    opaque,
  };
}
