// A squared distance is a sum over the axes, so the nearest pixel of a shape is found along one and then the other.
import { draw, type Recipe } from '../../core/index.js';
import { along, type Axis } from '../separable.js';
import { inLanes, type Sweep } from '../lanes.js';

/** A fainter pixel is no part of the shape. */
export const LEAST_ALPHA = 0.25;

/** Up to this many pixels, a byte holds a distance to a fifteenth of one. */
const BYTE_RANGE = 16;

// The shape's edge lies `1 - alpha` further from the border than a solid pixel's would. Such a pixel counts as lifted
// off the plane, by just what adds that much to its distance there.
const LIFT = `float liftOf(float alpha, float range, float unit) {
  float gap = 1.0 - alpha;
  return alpha < ${LEAST_ALPHA} ? 1.0 : sqrt(max(gap * (2.0 * range - 1.0 - gap), 0.0)) * unit;
}`;

// From each of four pixels, the least squared distance by way of the four in a texel further on. `near` and `far`
// hold the squares of the seven gaps between the two, and share the middle one.
const BY_WAY_OF = `vec4 byWayOf(vec4 distances, vec4 near, vec4 far) {
  vec4 d = distances * distances;
  return min(min(d.x + near.wzyx, d.y + vec4(far.y, near.wzy)), min(d.z + vec4(far.zyx, near.z), d.w + far.wzyx));
}`;

// A distance of 1 is out of range. So is all beyond the image, where a clamped read would repeat four pixels.
const NEAREST = `vec4 gaps = vec4(0, 1, 2, 3) * unit, far = gaps * gaps, near = far.wzyx;
  vec4 least = byWayOf(image(uv), near, far);
  float place = dot(uv, axis), away = 0.0, next;
  do {
    near = (gaps + unit) * (gaps + unit);
    gaps += 4.0 * unit;
    far = gaps * gaps;
    away += stride;
    vec4 ahead = max(image(uv + away * axis), step(1.0 - place, away));
    vec4 behind = max(image(uv - away * axis), step(place, away));
    least = min(least, min(byWayOf(ahead, near, far), byWayOf(behind.wzyx, near, far).wzyx));
    next = gaps.y * gaps.y;
  } while (next < min(limit, max(max(least.x, least.y), max(least.z, least.w))));
  return sqrt(least);`;

/** How much of each pixel lies within `width` drawn pixels of the image's shape, as opaque grey. */
export function widened(name: string, image: Recipe, width: number): Recipe {
  const range = width + 1;
  const format = range > BYTE_RANGE ? 'rgba32f' : 'rgba8';
  // A pixel is a whole number of levels, which keeps a straight border crisp.
  const unit = format === 'rgba8' ? Math.floor(255 / range) / 255 : 1 / range;
  const sweep = (axis: Axis): Sweep => [
    axis,
    (lines) =>
      draw({
        name: `${name} (distances)`,
        inputs: { image: { image: lines, reach: Math.ceil(range / 4), sampling: { filter: 'nearest' } } },
        alpha: 'data',
        format,
        helpers: [BY_WAY_OF],
        uniforms: {
          unit,
          limit: ((range - 1e-3) * unit) ** 2,
          axis: along(axis, 1),
          stride: 1 / lines.size[axis],
        },
        glsl: NEAREST,
      }),
  ];
  return inLanes(name, image, [sweep(0), sweep(1)], {
    lengthwise: true,
    format,
    uniforms: { range, unit },
    helpers: [LIFT],
    levelOf: (color) => `liftOf(${color}.a, range, unit)`,
    greyOf: (distance) => `range - ${distance} / unit`,
  });
}
