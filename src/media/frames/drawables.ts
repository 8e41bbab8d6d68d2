import {
  createCanvas2D,
  isCanvas,
  resizeCanvas,
  type AnyCanvas,
  type AnyCanvas2D,
} from '../../base/canvas.js';
import { sameNumbers, type Size } from '../../base/geometry.js';
import { withTags } from './color-tags.js';
import type { ColorSpace, FrameInit, FrameOptions } from './frame-init.js';
import { invalidFrame, MATRICES, PRIMARIES } from './frame-shape.js';
import { PIXEL_FORMATS, type PixelFormat } from './pixel-formats.js';

/** Pixels that the browser already holds. */
export type Drawable = AnyCanvas | ImageBitmap;

function isInstance(value: unknown, name: 'VideoFrame' | 'ImageBitmap'): boolean {
  return name in globalThis && value instanceof globalThis[name];
}

export function isVideoFrame(value: unknown): value is VideoFrame {
  return isInstance(value, 'VideoFrame');
}

export function isDrawable(value: unknown): value is Drawable {
  return isCanvas(value) || isInstance(value, 'ImageBitmap');
}

/** Describes what the browser uploads, which is already sRGB and premultiplied. */
export function drawableInit(image: Drawable | VideoFrame, options: FrameOptions): FrameInit {
  const isFrame = isVideoFrame(image);
  const [codedWidth, codedHeight] = isFrame
    ? [image.displayWidth, image.displayHeight]
    : [image.width, image.height];
  if (!codedWidth || !codedHeight)
    throw invalidFrame('The image is empty or closed. Push it while it is open and has a size.');
  const format = isFrame && image.format && !image.format.includes('A') ? 'RGBX' : 'RGBA';
  return {
    ...options,
    timestamp: options.timestamp ?? (isFrame ? image.timestamp : undefined),
    format,
    codedWidth,
    codedHeight,
    premultiplied: true,
    colorSpace: undefined,
    visibleRect: undefined,
  };
}

/**
 * Passes through a 2D canvas what WebGL would take wrongly: a bitmap, which does not say whether it is
 * premultiplied, and a frame with non-square pixels, which browsers upload at different sizes.
 */
export class Normaliser {
  private scratch?: AnyCanvas2D;

  normalise(image: Drawable | VideoFrame, size: Size): TexImageSource {
    if (isCanvas(image)) return image;
    if (isVideoFrame(image) && sameNumbers(size, [image.visibleRect!.width, image.visibleRect!.height]))
      return image;
    const scratch = (this.scratch ??= createCanvas2D(size));
    resizeCanvas(scratch.canvas, size);
    scratch.globalCompositeOperation = 'copy';
    scratch.drawImage(image, 0, 0, ...size);
    return scratch.canvas;
  }
}

/** Whether we can read the frame's planes and convert them ourselves. */
export function hasYuvPlanes({ format }: { format: string | null }): boolean {
  return PIXEL_FORMATS.get(format ?? '')?.model === 'yuv';
}

/** Describes what `frame.copyTo` gives, which is the visible rect with no padding. */
export function planesInit(frame: VideoFrame, options: FrameOptions): FrameInit {
  const own = frame as FrameOptions;
  const { rotation = own.rotation, flip = own.flip, timestamp = frame.timestamp } = options;
  // The frame's display size allows for its own rotation, but not for another.
  const turned = ((rotation ?? 0) - (own.rotation ?? 0)) % 180 !== 0;
  const {
    displayWidth = turned ? frame.displayHeight : frame.displayWidth,
    displayHeight = turned ? frame.displayWidth : frame.displayHeight,
  } = options;
  return {
    ...options,
    ...{ rotation, flip, timestamp, displayWidth, displayHeight },
    format: frame.format as PixelFormat,
    codedWidth: frame.visibleRect!.width,
    codedHeight: frame.visibleRect!.height,
    colorSpace: withTags(tagsOf(frame), options.colorSpace),
  };
}

/** Browsers add names of their own to WebCodecs', such as WebKit's `unspecified`. Those count as no tag. */
function tagsOf({ colorSpace }: VideoFrame): ColorSpace {
  return {
    ...colorSpace.toJSON(),
    matrix: MATRICES.find((name) => name === colorSpace.matrix),
    primaries: PRIMARIES.find((name) => name === colorSpace.primaries),
  };
}
