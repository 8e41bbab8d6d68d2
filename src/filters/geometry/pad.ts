import { defineFilter, draw, scaleOf } from '../../core/index.js';
import { MAX_SIDE, premultiply, toUv, type Size } from '../../base/geometry.js';

const MARGIN = {
  type: 'integer',
  default: 0,
  range: [0, 200],
  limits: [0, MAX_SIDE],
  unit: 'pixels',
} as const;

/** Adds a margin round the image, whose own pixels are left as they are. */
export const pad = defineFilter({
  name: 'pad',
  params: {
    /** The margin above. */
    top: MARGIN,
    /** The margin on the right. */
    right: MARGIN,
    /** The margin below. */
    bottom: MARGIN,
    /** The margin on the left. */
    left: MARGIN,
    /** Fills the margin. */
    color: { type: 'color', default: [0, 0, 0, 0] },
  },
  build({ top, right, bottom, left, color }, [image]) {
    const drawn = (pixels: number): number => Math.round(pixels * scaleOf(image));
    const size: Size = [image.size[0] + drawn(left + right), image.size[1] + drawn(top + bottom)];
    return draw({
      name: 'pad',
      size,
      fullSize: [image.fullSize[0] + left + right, image.fullSize[1] + top + bottom],
      inputs: { image: { image, window: toUv([-drawn(left), -drawn(top), ...size], image.size) } },
      alpha: 'premultiplied',
      uniforms: { color: premultiply(color), inner: toUv([drawn(left), drawn(top), ...image.size], size) },
      glsl: 'return uv == clamp(uv, inner.xy, inner.xy + inner.zw) ? image : color;',
    });
  },
});
