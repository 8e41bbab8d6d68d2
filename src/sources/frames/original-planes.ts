import { sameNumbers, wholeRect } from '../../base/geometry.js';
import type { DecodedFrame } from '../../media/frames/decoded-frame.js';
import { shapeOf } from '../../media/frames/frame-shape.js';
import { locatePlanes } from '../../media/frames/planes.js';
import type { SpareBuffers } from '../../media/spare-buffers.js';
import { yuvTags, type RawFrame, type RawSettings } from '../../readback/raw-frames.js';
import { isWideGamut } from './conversion.js';

/** A copy of a decoded frame, if drawing it and reading it back with these settings would only add rounding. */
export function originalPlanes(
  { init, pixels }: Omit<DecodedFrame, 'close'>,
  settings: RawSettings,
  buffers: SpareBuffers,
): RawFrame | undefined {
  if (!(pixels instanceof Uint8Array) || init.format !== 'I420' || settings.format !== 'I420') return;
  const shape = shapeOf(init);
  const { display, visible } = shape;
  const [width, height] = display;
  const isPlacedAlike =
    sameNumbers(display, settings.size) &&
    sameNumbers(visible, wholeRect(display)) &&
    !shape.rotation &&
    !shape.flip;
  const isCodedAlike =
    shape.matrix === settings.matrix &&
    shape.fullRange === settings.fullRange &&
    shape.chromaLocation === 'left';
  if (!isPlacedAlike || !isCodedAlike || shape.hdr || shape.correction || isWideGamut(shape)) return;

  const data = buffers.take((width * height * 3) / 2);
  let end = 0;
  const layout = locatePlanes(pixels, init.layout, shape).map(({ bytes, stride: padded }, plane) => {
    const [stride, rows] = plane ? [width / 2, height / 2] : display;
    const offset = end;
    end += stride * rows;
    if (padded === stride) data.set(bytes.subarray(0, stride * rows), offset);
    else
      for (let row = 0; row < rows; row++)
        data.set(bytes.subarray(row * padded, row * padded + stride), offset + row * stride);
    return { offset, stride };
  });
  return {
    data,
    layout,
    format: 'I420',
    codedWidth: width,
    codedHeight: height,
    colorSpace: yuvTags(settings),
  };
}
