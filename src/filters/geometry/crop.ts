import { FramepipeError, show } from '../../base/errors.js';
import { defineFilter, draw } from '../../core/index.js';
import { liesWithin, sizeOf, toUv, type Rect } from '../../base/geometry.js';
import { enablePartialRedraw } from '../../redraw/index.js';

/** Cuts out a rectangle, on whole pixels so that nothing is resampled. It needs no pass. */
export const crop = defineFilter({
  name: 'crop',
  params: {
    /** In 0…1 of the image. */
    cropRegion: { type: 'rect', default: [0, 0, 1, 1] },
  },
  build({ cropRegion }, [image]) {
    if (!liesWithin(cropRegion, [1 + 1e-6, 1 + 1e-6])) {
      throw new FramepipeError(
        'INVALID_PARAMETER',
        `crop's cropRegion is ${show(cropRegion)}. It must lie within [0, 0, 1, 1].`,
      );
    }
    enablePartialRedraw();
    const [x, width] = toPixels(cropRegion[0], cropRegion[2], image.fullSize[0]);
    const [y, height] = toPixels(cropRegion[1], cropRegion[3], image.fullSize[1]);
    const rect: Rect = [x, y, width, height];
    const window = toUv(rect, image.fullSize);
    return draw({ name: 'crop', fullSize: sizeOf(rect), inputs: { image: { image, window, edge: 'crop' } } });
  },
});

/** Rounds the length by itself, so that panning a crop never changes its size. */
function toPixels(start: number, length: number, side: number): [start: number, length: number] {
  const pixels = Math.max(1, Math.round(length * side));
  return [Math.min(Math.round(start * side), side - pixels), pixels];
}
