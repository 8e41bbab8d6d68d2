/**
 * Features
 *
 * Detectors of edges, corners, lines and textures. They see the image over black, and their output is opaque
 * unless its alpha holds data.
 *
 * A reduced preview has fewer pixels than its export. Gradients, blurs and radii are scaled so that the two look
 * alike. Thresholds, peaks, patterns and lines one pixel wide depend on detail that the preview lacks, so judge
 * those from a `capture` of a `region`.
 */

export { cannyEdgeDetection } from './canny-edge-detection.js';
export { colorLocalBinaryPattern } from './color-local-binary-pattern.js';
export { colorPacking } from './color-packing.js';
export { colourFASTFeatureDetector } from './colour-fast-feature-detector.js';
export { colourFASTSamplingOperation } from './colour-fast-sampling-operation.js';
export { directionalNonMaximumSuppression } from './directional-non-maximum-suppression.js';
export { directionalSobelEdgeDetection } from './directional-sobel-edge-detection.js';
export { harrisCornerDetection } from './harris-corner-detection.js';
export { houghTransformLineDetector } from './hough-transform-line-detector.js';
export { localBinaryPattern } from './local-binary-pattern.js';
export { nobleCornerDetection } from './noble-corner-detection.js';
export { nonMaximumSuppression } from './non-maximum-suppression.js';
export { parallelCoordinateLineTransform } from './parallel-coordinate-line-transform.js';
export { shiTomasiFeatureDetection } from './shi-tomasi-feature-detection.js';
export { thresholdedNonMaximumSuppression } from './thresholded-non-maximum-suppression.js';
export { weakPixelInclusion } from './weak-pixel-inclusion.js';
