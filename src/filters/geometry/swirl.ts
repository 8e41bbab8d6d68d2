import { vec2 } from 'gl-matrix';
import { grow } from '../../base/geometry.js';
import { boundsOf, cornersOf, distancesFrom } from './bounds.js';
import { CENTER, defineWarp } from './warp.js';

/** Twists the image round a point. Distances are in 0…1 of the image, so the shape follows its aspect. */
export const swirl = defineWarp({
  name: 'swirl',
  params: {
    /** The point. */
    center: CENTER,
    /** How far the twist reaches, in 0…1 of each side. */
    radius: { type: 'number', default: 0.5, range: [0, 1] },
    /** The centre turns by eight times this, in radians. */
    angle: { type: 'number', default: 1, range: [-2, 2] },
  },
  plan: ({ center, radius, angle }) => ({
    uniforms: { center, radius, angle },
    reach(area) {
      const turnAt = (away: number): number => (away < radius ? 8 * angle * (1 - away / radius) ** 2 : 0);
      const [near, far] = distancesFrom(center, area);
      const middle = (turnAt(near) + turnAt(far)) / 2;
      const slack = far * Math.min(2, Math.abs(turnAt(near) - middle));
      const turned = cornersOf(area).map(
        (corner) => vec2.rotate([0, 0], corner, center, middle) as [number, number],
      );
      return grow(boundsOf(turned), slack, slack);
    },
  }),
  glsl: `vec2 offset = uv - center;
    float away = length(offset);
    float depth = away < radius ? 1.0 - away / radius : 0.0;
    float turn = 8.0 * angle * depth * depth;
    return image(center + offset * cos(turn) + vec2(-offset.y, offset.x) * sin(turn));`,
});
