import { mat3, quat } from 'gl-matrix';
import type { Size } from '../../base/geometry.js';
import type { Params } from '../../base/params.js';
import type { Recipe, Uniforms } from '../../core/index.js';
import { aspectOf, CENTER } from './warp.js';

export const RADIANS = Math.PI / 180;

/** The lens is taken to be equidistant: angle from its axis grows evenly with distance from the centre. */
export const LENS = {
  /** Where the camera is fixed. On a ceiling it looks down, and on a floor up. */
  mount: { type: 'choice', default: 'wall', options: ['wall', 'ceiling', 'floor'] },
  /** Of the lens's circle. */
  center: CENTER,
  /** Of that circle, in 0…1 of the image's shorter side. */
  radius: { type: 'number', default: 0.5, range: [0.25, 1], limits: [1e-3, 100] },
  /** How wide the lens sees, across that circle. */
  lensAngle: { type: 'number', default: 180, range: [120, 240], limits: [1, 360], unit: 'degrees' },
  /** Turns the view to the right. */
  pan: { type: 'number', default: 0, range: [-180, 180], unit: 'degrees' },
  /** Raises the view. At 0 it is level from a wall, 45° down from a ceiling and 45° up from a floor. */
  tilt: { type: 'number', default: 0, range: [-90, 90], unit: 'degrees' },
} as const;

/** How far the lens's axis is above the horizon. */
const ELEVATIONS = { wall: 0, ceiling: -90, floor: 90 };

/** Directions have x to the right, y down and z ahead. */
export const LOOK = `vec4 look(vec3 direction) {
  vec3 ray = toLens * direction;
  float across = length(ray.xy), away = atan(across, ray.z) / halfAngle;
  vec2 at = center + ray.xy / max(across, 1e-9) * away * radii;
  return away > 1.0 || at != clamp(at, 0.0, 1.0) ? vec4(0.0) : image(at);
}`;

/** For `look`, and `elevation`, which is that of the view's middle in radians. */
export function lensUniforms(params: Params<typeof LENS>, image: Recipe): Uniforms & { elevation: number } {
  const { mount, center, radius, lensAngle, pan, tilt } = params;
  const [, height] = aspectOf(image);
  const shorter = Math.min(1, height);
  const turn = quat.rotateX([0, 0, 0, 1], [0, 0, 0, 1], -ELEVATIONS[mount] * RADIANS);
  return {
    center,
    radii: [radius * shorter, (radius * shorter) / height],
    halfAngle: (lensAngle * RADIANS) / 2,
    toLens: mat3.fromQuat(new Float32Array(9), quat.rotateY(turn, turn, pan * RADIANS)),
    elevation: (ELEVATIONS[mount] / 2 + tilt) * RADIANS,
  };
}

/** As wide as the input. */
export function sizeAt({ fullSize: [width] }: Recipe, aspectRatio: number): Size {
  return [width, Math.max(1, Math.round(width / aspectRatio))];
}
