import { confine, type Point, type Rect } from '../../base/geometry.js';
import type { Params } from '../../base/params.js';
import { distancesFrom, scaledAbout } from './bounds.js';
import { CENTER, type WarpPlan } from './warp.js';

export const SPHERE_PARAMS = {
  /** The ball's centre. */
  center: CENTER,
  /** In image widths. */
  radius: { type: 'number', default: 0.25, range: [0, 1], limits: [0, 100] },
  /** The ratio of the air's index to the ball's. */
  refractiveIndex: { type: 'number', default: 0.71, range: [0, 1], limits: [0, 1] },
} as const;

/** Returns outside the sphere. Inside, it declares the surface's `normal` and the `color` seen through it. */
export const THROUGH_SPHERE = `vec2 offset = (uv - center) * aspect;
  if (dot(offset, offset) >= radius * radius) return vec4(0.0);
  vec2 onDisc = offset / radius;
  float squared = min(dot(onDisc, onDisc), 1.0);
  vec3 normal = vec3(onDisc, sqrt(1.0 - squared));
  float bend = index * normal.z - sqrt(1.0 - index * index * squared);
  vec4 color = image(0.5 + zoom * bend * onDisc);`;

/** `zoom` is how far across the image a bent ray lands. Below 0 it turns the picture the right way up. */
export function planSphere(params: Params<typeof SPHERE_PARAMS>, aspect: Point, zoom: number): WarpPlan {
  const { center, radius, refractiveIndex: index } = params;
  const bendAt = (away: number): number =>
    index * Math.sqrt(1 - away ** 2) - Math.sqrt(1 - (index * away) ** 2);
  return {
    uniforms: { center, radius, index, zoom },
    reach([u, v, width, height]) {
      if (!radius) return [0, 0, 0, 0];
      const [across, down] = [1 / radius, aspect[1] / radius];
      const placed: Rect = [(u - center[0]) * across, (v - center[1]) * down, width * across, height * down];
      const onDisc = confine(placed, [-1, -1, 2, 2]);
      const factors = distancesFrom([0, 0], onDisc).map((away) => zoom * bendAt(Math.min(away, 1)));
      const [x, y, ...size] = scaledAbout([0, 0], onDisc, factors);
      return [x + 0.5, y + 0.5, ...size];
    },
  };
}
