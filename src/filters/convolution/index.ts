/**
 * Convolutions and edges
 *
 * Those that sharpen, emboss or smooth keep transparency, and give a cut-out no rim. Edge detectors see the image
 * over black, so a cut-out's outline is an edge, and their output is opaque.
 */

export { adaptiveThreshold } from './adaptive-threshold.js';
export { convolution3x3 } from './convolution3x3.js';
export { emboss } from './emboss.js';
export { laplacian } from './laplacian.js';
export { median } from './median.js';
export { prewittEdgeDetection } from './prewitt-edge-detection.js';
export { sharpen } from './sharpen.js';
export { sketch } from './sketch.js';
export { sobelEdgeDetection } from './sobel-edge-detection.js';
export { thresholdEdgeDetection } from './threshold-edge-detection.js';
export { thresholdSketch } from './threshold-sketch.js';
export { unsharpMask } from './unsharp-mask.js';
export { xyDerivative } from './xy-derivative.js';
