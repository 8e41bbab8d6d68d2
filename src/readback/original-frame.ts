import { sameNumbers } from '../base/geometry.js';
import type { Recipe } from '../core/index.js';
import type { SpareBuffers } from '../media/spare-buffers.js';
import { originals } from './originals.js';
import { yuvTags, type RawFrame, type RawSettings } from './raw-frames.js';

/** A copy of the planes that a picture was decoded from, if they are just the I420 of an even size that `settings` ask for. */
export function originalFrame(
  image: Recipe,
  settings: RawSettings,
  buffers: SpareBuffers,
): RawFrame | undefined {
  const { size = image.fullSize, matrix, fullRange } = settings;
  const original = originals.get(image)?.();
  if (original?.matrix !== matrix || original.fullRange !== fullRange || !sameNumbers(original.size, size))
    return;
  const [width, height] = size;
  const area = width * height;
  const data = buffers.take(1.5 * area);
  const layout = [0, area, 1.25 * area].map((offset) => ({ offset, stride: offset ? width / 2 : width }));
  layout.forEach(({ offset, stride }, plane) => {
    const { bytes, stride: padded } = original.planes[plane]!;
    const rows = plane ? height / 2 : height;
    if (padded === stride) return data.set(bytes.subarray(0, stride * rows), offset);
    for (let row = 0; row < rows; row++)
      data.set(bytes.subarray(row * padded, row * padded + stride), offset + row * stride);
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
