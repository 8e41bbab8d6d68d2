import { grow } from '../../base/geometry.js';
import { distancesFrom } from '../geometry/bounds.js';
import { CENTER, defineWarp } from '../geometry/warp.js';
import { NUDGED_UV } from './cells.js';

/** How far outside a ring's inner edge its colour is read. */
const INSET = 0.015;

/** Pixellates in rings and sectors round a point. */
export const polarPixellate = defineWarp({
  name: 'polarPixellate',
  params: {
    /** The point. */
    center: CENTER,
    /** A ring's width, where the image spans 2, and a sector's angle in radians. */
    pixelSize: { type: 'point', default: [0.05, 0.05] },
  },
  plan({ center, pixelSize }) {
    const [ring, sector] = [Math.max(pixelSize[0] / 2, 1e-6), Math.max(pixelSize[1], 1e-6)];
    return {
      uniforms: { center, ring, sector },
      reach(area) {
        const slack = Math.max(ring, INSET) + distancesFrom(center, area)[1] * sector;
        return grow(area, slack, slack);
      },
    };
  },
  glsl: `vec2 offset = ${NUDGED_UV} - center;
    float turn = offset == vec2(0.0) ? 0.0 : floor(atan(offset.y, offset.x) / sector) * sector;
    return image(center + (floor(length(offset) / ring) * ring + ${INSET}) * vec2(cos(turn), sin(turn)));`,
});
