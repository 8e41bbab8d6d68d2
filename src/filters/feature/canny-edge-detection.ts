import { defineFilter, draw, scaleOf } from '../../core/index.js';
import { gaussian } from '../blur/gaussian-blur.js';
import { compilingAhead } from '../compile-ahead.js';
import { SPACING } from '../convolution/neighbourhood.js';
import { inLanes } from '../lanes.js';
import { LUMINANCE } from '../luminance.js';
import { cannyInLanes, WIDEST_SIGMA } from './canny-in-lanes.js';
import { directionalNonMaximumSuppression } from './directional-non-maximum-suppression.js';
import { directionalSobelEdgeDetection } from './directional-sobel-edge-detection.js';
import { thinRidges } from './thin-ridges.js';
import { weakPixelInclusion } from './weak-pixel-inclusion.js';

const canny = defineFilter({
  name: 'cannyEdgeDetection',
  params: {
    /** The σ of the blur that comes first. */
    blurRadiusInPixels: { type: 'number', default: 2, range: [1, 5], limits: [0, 1e5], unit: 'pixels' },
    /** Multiplies that σ. */
    blurTexelSpacingMultiplier: { type: 'number', default: 1, range: [1, 4], limits: [0, 100] },
    /** A weaker gradient is never an edge. */
    lowerThreshold: { type: 'number', default: 0.1, range: [0, 1] },
    /** A gradient this strong counts in full. */
    upperThreshold: { type: 'number', default: 0.4, range: [0, 1] },
    /** Makes every line one pixel wide. GPUImage's are several wide where the gradient is over 1. */
    thin: { type: 'boolean', default: false },
    ...SPACING,
  },
  build(params, [image], { apply, precision }) {
    const sigma = params.blurRadiusInPixels * params.blurTexelSpacingMultiplier;
    const { texelWidth, texelHeight, lowerThreshold, upperThreshold } = params;
    const isPlain = !params.thin && (texelWidth ?? texelHeight) === undefined && sigma <= WIDEST_SIGMA;
    if (isPlain && precision === 'unorm8' && scaleOf(image) === 1)
      return cannyInLanes(image, sigma, lowerThreshold, upperThreshold);

    const name = 'cannyEdgeDetection';
    // As data, which the lanes are too, so that shrinking it for a wide blur needs no other shader.
    const glsl = 'return vec4(luminance(image.rgb));';
    const grey = draw({ name, inputs: { image }, alpha: 'data', helpers: [LUMINANCE], glsl });
    const blurred = gaussian(grey, sigma, { strict: true, sweep: (...given) => inLanes(name, ...given) });
    const spacing = { texelWidth, texelHeight };
    const ridges = params.thin
      ? thinRidges(blurred, spacing, lowerThreshold, upperThreshold)
      : apply(
          directionalNonMaximumSuppression,
          { lowerThreshold, upperThreshold },
          apply(directionalSobelEdgeDetection, spacing, blurred),
        );
    return apply(weakPixelInclusion, {}, ridges);
  },
});

/**
 * Edges as lines, in white on black.
 *
 * A blur, then `directionalSobelEdgeDetection`, `directionalNonMaximumSuppression` and `weakPixelInclusion`. Weak
 * edges are judged by their neighbours, not traced.
 */
export const cannyEdgeDetection = /* @__PURE__ */ compilingAhead(
  canny,
  // A slider can take it out of the lanes, and back.
  { texelWidth: 0.01 },
  { texelWidth: undefined, texelHeight: undefined, blurRadiusInPixels: 1, blurTexelSpacingMultiplier: 1 },
);
