/**
 * Stylisation
 *
 * These redraw the picture as cells, dots, lines or paint. Each keeps transparency.
 */

export { cgaColorspace } from './cga-colorspace.js';
export { crosshatch } from './crosshatch.js';
export { halftone } from './halftone.js';
export { jfaVoronoi } from './jfa-voronoi.js';
export { kuwahara } from './kuwahara.js';
export { kuwaharaRadius3 } from './kuwahara-radius3.js';
export { mosaic } from './mosaic.js';
export { pixellate } from './pixellate.js';
export { pixellatePosition } from './pixellate-position.js';
export { polarPixellate } from './polar-pixellate.js';
export { polkaDot } from './polka-dot.js';
export { smoothToon } from './smooth-toon.js';
export { toon } from './toon.js';
export { voronoiConsumer } from './voronoi-consumer.js';
