import { defineFilter } from '../../core/filter/define-filter.js';
import { gaussian } from '../blur/gaussian-blur.js';
import { grayscale } from '../color/grayscale.js';
import { SPACING } from '../convolution/neighbourhood.js';
import { directionalNonMaximumSuppression } from './directional-non-maximum-suppression.js';
import { directionalSobelEdgeDetection } from './directional-sobel-edge-detection.js';
import { weakPixelInclusion } from './weak-pixel-inclusion.js';

/**
 * Edges one pixel wide, in white on black.
 *
 * A blur, then `directionalSobelEdgeDetection`, `directionalNonMaximumSuppression` and `weakPixelInclusion`. Weak
 * edges are judged by their neighbours, not traced.
 */
export const cannyEdgeDetection = defineFilter({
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
    ...SPACING,
  },
  build(params, [image], { apply }) {
    const sigma = params.blurRadiusInPixels * params.blurTexelSpacingMultiplier;
    const { texelWidth, texelHeight, lowerThreshold, upperThreshold } = params;
    const blurred = gaussian(apply(grayscale, {}, image), sigma, true);
    const slopes = apply(directionalSobelEdgeDetection, { texelWidth, texelHeight }, blurred);
    const ridges = apply(directionalNonMaximumSuppression, { lowerThreshold, upperThreshold }, slopes);
    return apply(weakPixelInclusion, {}, ridges);
  },
});
