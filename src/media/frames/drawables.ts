import {
  canShowP3,
  createCanvas2D,
  isCanvas,
  resizeCanvas,
  type AnyCanvas,
  type AnyCanvas2D,
} from '../../base/canvas.js';
import type { Size } from '../../base/geometry.js';
import type { WorkingSpace } from '../color/gamut.js';
import { withTags } from './color-tags.js';
import type { ColorSpace, FrameInit, FrameOptions } from './frame-init.js';
import { invalidFrame, MATRICES, PRIMARIES, type FrameShape } from './frame-shape.js';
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

function checkSize(width: number, height: number): void {
  if (!width || !height)
    throw invalidFrame('The image is empty or closed. Push it while it is open and has a size.');
}

/** What the browser is to convert a drawable to. */
export function spaceOf({ primaries, unmanaged }: FrameShape): WorkingSpace {
  return primaries === 'smpte432' && !unmanaged ? 'display-p3' : 'srgb';
}

/** Describes what the browser uploads, which is premultiplied, and sRGB unless it can give `space`. */
export function drawableInit(
  image: Drawable | VideoFrame | HTMLVideoElement,
  options: FrameOptions,
  space: WorkingSpace = 'srgb',
): FrameInit {
  const isFrame = isVideoFrame(image);
  const [codedWidth, codedHeight] = isFrame
    ? [image.displayWidth, image.displayHeight]
    : 'videoWidth' in image
      ? [image.videoWidth, image.videoHeight]
      : [image.width, image.height];
  checkSize(codedWidth, codedHeight);
  const format = isFrame && image.format && !image.format.includes('A') ? 'RGBX' : 'RGBA';
  return {
    ...options,
    format,
    codedWidth,
    codedHeight,
    premultiplied: true,
    colorSpace: space === 'display-p3' && canShowP3() ? { primaries: 'smpte432' } : undefined,
    visibleRect: undefined,
  };
}

/** Passes a bitmap through a 2D canvas, since it does not say whether it is premultiplied. */
export class Normaliser {
  private readonly scratches: Partial<Record<WorkingSpace, AnyCanvas2D>> = {};

  normalise(image: TexImageSource, size: Size, colorSpace: WorkingSpace = 'srgb'): TexImageSource {
    if (!isInstance(image, 'ImageBitmap')) return image;
    const scratch = (this.scratches[colorSpace] ??= createCanvas2D(size, { colorSpace }));
    resizeCanvas(scratch.canvas, size);
    scratch.globalCompositeOperation = 'copy';
    scratch.drawImage(image as ImageBitmap, 0, 0, ...size);
    return scratch.canvas;
  }
}

/** Whether we can read the frame's planes and convert them ourselves. */
export function hasYuvPlanes({ format }: { format: string | null }): boolean {
  return PIXEL_FORMATS.get(format ?? '')?.model === 'yuv';
}

/** Describes what `frame.copyTo` gives, which is the visible rect with no padding. */
export function planesInit(frame: VideoFrame, options: FrameOptions): FrameInit {
  checkSize(frame.displayWidth, frame.displayHeight);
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
