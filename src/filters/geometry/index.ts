/**
 * Geometry
 *
 * These move pixels. Each keeps transparency, and none darkens a soft edge.
 */

export { bulgeDistortion } from './bulge-distortion.js';
export { crop } from './crop.js';
export { fisheyePanorama } from './fisheye-panorama.js';
export { fisheyePerspective } from './fisheye-perspective.js';
export { flip } from './flip.js';
export { glassSphere } from './glass-sphere.js';
export { lanczosResampling } from './lanczos-resampling.js';
export { pad } from './pad.js';
export { pinchDistortion } from './pinch-distortion.js';
export { resize } from './resize.js';
export { rotate } from './rotate.js';
export { sphereRefraction } from './sphere-refraction.js';
export { stretchDistortion } from './stretch-distortion.js';
export { swirl } from './swirl.js';
export { transform } from './transform.js';
