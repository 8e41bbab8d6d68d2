import type { FrameInit } from '../../media/frames/frame-init.js';
import { rowOf, shapeOf } from '../../media/frames/frame-shape.js';
import { PIXEL_FORMATS, type PixelFormat } from '../../media/frames/pixel-formats.js';
import { extentOf } from '../../media/frames/planes.js';

/** Every format that `FrameSource.push` reads. */
export function pixelFormats(): PixelFormat[] {
  return [...PIXEL_FORMATS.keys()] as PixelFormat[];
}

/** The bytes in one frame with no padding, by which a raw file is cut into frames. */
export function frameLength({
  format,
  codedWidth,
  codedHeight,
}: Pick<FrameInit, 'format' | 'codedWidth' | 'codedHeight'>): number {
  const shape = shapeOf({ format, codedWidth, codedHeight });
  return rowOf(shape)
    .planes.map((plane) => extentOf(plane, shape))
    .reduce((sum, [rowBytes, rows]) => sum + rowBytes * rows, 0);
}
