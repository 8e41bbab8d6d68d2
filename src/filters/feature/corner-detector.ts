import { defineFilter, draw, type FilterFactory } from '../../core/index.js';
import type { Point, Size } from '../../base/geometry.js';
import type { ParamSpec } from '../../base/params.js';
import { gaussian } from '../blur/gaussian-blur.js';
import { xyDerivative } from '../convolution/xy-derivative.js';
import { BLOCK, sumBlocks } from '../reduction/blocks.js';
import { thresholdedNonMaximumSuppression } from './thresholded-non-maximum-suppression.js';

type Slider = ParamSpec & { readonly type: 'number'; readonly default: number };
type CornerParams = {
  /** The σ over which gradients are gathered. */
  blurRadiusInPixels: Slider;
  /** Multiplies the score. */
  sensitivity: Slider;
  /** The least score that is a corner. */
  threshold: Slider;
};

/** A block's 64 pixels become 16 bits in each channel, so there is little to read back and no limit on corners. */
const AS_BITS = 'value.r * float(1 << (index & 15)) * vec4(equal(ivec4(index >> 4), ivec4(0, 1, 2, 3)))';

/**
 * Makes a filter that draws corners as white dots, and whose `measure` gives their centres in 0…1, in scan
 * order. `score` is GLSL over the blurred products of the gradient, `xx`, `yy` and `xy`.
 */
/* @__NO_SIDE_EFFECTS__ */
export function defineCornerDetector(
  name: string,
  defaultSensitivity: number,
  score: string,
): FilterFactory<CornerParams, Point[]> {
  return defineFilter<CornerParams, Point[]>({
    name,
    params: {
      blurRadiusInPixels: { type: 'number', default: 2, range: [1, 5], limits: [0, 1e5], unit: 'pixels' },
      sensitivity: { type: 'number', default: defaultSensitivity, range: [0.5, 20] },
      threshold: { type: 'number', default: 0.2, range: [0, 1] },
    },
    build({ blurRadiusInPixels, sensitivity, threshold }, [image], { apply }) {
      const scores = draw({
        name,
        inputs: { products: gaussian(apply(xyDerivative, {}, image), blurRadiusInPixels, { strict: true }) },
        uniforms: { sensitivity },
        glsl: `float xx = products.r, yy = products.g, xy = 2.0 * products.b - 1.0;
          return vec3(sensitivity * (${score}));`,
      });
      const dots = apply(thresholdedNonMaximumSuppression, { threshold }, scores);
      return { image: dots, data: sumBlocks(`${name} (list)`, dots, { term: AS_BITS }) };
    },
    decode: (values, [across], _, fullSize) => cornersIn(values, across, fullSize),
  });
}

function cornersIn(bits: Float32Array, blocksAcross: number, [width, height]: Size): Point[] {
  const corners: Point[] = [];
  bits.forEach((word, at) => {
    const block = at >> 2;
    for (let index = (at & 3) * 16; word; index++, word >>= 1) {
      if (!(word & 1)) continue;
      const x = (block % blocksAcross) * BLOCK + (index % BLOCK);
      const y = Math.floor(block / blocksAcross) * BLOCK + Math.floor(index / BLOCK);
      corners.push([(x + 0.5) / width, (y + 0.5) / height]);
    }
  });
  return corners.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
}
