import { mat3, quat, vec3 } from 'gl-matrix';
import { grow, type Point, type Rect } from '../../base/geometry.js';
import type { Params } from '../../base/params.js';
import { draw, type Recipe } from '../../core/index.js';
import { boundsOf } from './bounds.js';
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
const LOOK = `vec4 look(vec3 direction) {
  vec3 ray = toLens * direction;
  float across = length(ray.xy), away = atan(across, ray.z) / halfAngle;
  vec2 at = center + ray.xy / max(across, 1e-9) * away * radii;
  return away > 1.0 || at != clamp(at, 0.0, 1.0) ? vec4(0.0) : image(at);
}`;

/** Into how many steps each side of an area is cut, to find what it reads. */
const STEPS = 8;

/** A way of laying directions out as a picture, which is as wide as the input. */
interface Projection {
  readonly name: string;
  readonly aspectRatio: number;
  /** What `offset` runs through, across and down. It is 0 in the middle. */
  readonly span: (width: number, height: number) => Point;
  /** `elevation` is that of the view's middle, in radians. */
  readonly directionAt: (offset: Point, elevation: number) => vec3;
  /** The same as an expression. `lift` is the elevation's cosine and sine. */
  readonly glsl: string;
}

export function dewarped(image: Recipe, params: Params<typeof LENS>, projection: Projection): Recipe {
  const { mount, center, radius, lensAngle, pan, tilt } = params;
  const [[width], [, shape]] = [image.fullSize, aspectOf(image)];
  const height = Math.max(1, Math.round(width / projection.aspectRatio));
  const span = projection.span(width, height);
  const radii = [radius * Math.min(1, shape), radius * Math.min(1, 1 / shape)] as const;
  const [halfAngle, elevation] = [(lensAngle * RADIANS) / 2, (ELEVATIONS[mount] / 2 + tilt) * RADIANS];
  const turn = quat.rotateX([0, 0, 0, 1], [0, 0, 0, 1], -ELEVATIONS[mount] * RADIANS);
  const toLens = mat3.fromQuat(new Float32Array(9), quat.rotateY(turn, turn, pan * RADIANS));
  const readAt = (u: number, v: number): Point => {
    const direction = projection.directionAt([(u - 0.5) * span[0], (v - 0.5) * span[1]], elevation);
    const [x, y, z] = vec3.transformMat3([0, 0, 0], direction, toLens) as [number, number, number];
    const scale = Math.min(1, Math.atan2(Math.hypot(x, y), z) / halfAngle) / (Math.hypot(x, y) || 1);
    return [center[0] + x * scale * radii[0], center[1] + y * scale * radii[1]];
  };
  return draw({
    name: projection.name,
    inputs: { image: { image, reach: (area) => reachOf(area, readAt) } },
    fullSize: [width, height],
    alpha: 'premultiplied',
    uniforms: {
      center,
      radii,
      halfAngle,
      toLens,
      span,
      elevation,
      lift: [Math.cos(elevation), Math.sin(elevation)],
    },
    helpers: [LOOK],
    glsl: `vec2 offset = (uv - 0.5) * span;
      return look(${projection.glsl});`,
  });
}

/** The bounds of where a grid reads, with room for what bulges between its points. */
function reachOf([x, y, width, height]: Rect, readAt: (u: number, v: number) => Point): Rect {
  const line = Array.from({ length: STEPS + 1 }, (_, step) => step / STEPS);
  const bounds = boundsOf(line.flatMap((u) => line.map((v) => readAt(x + u * width, y + v * height))));
  const slack = Math.max(bounds[2], bounds[3]) / STEPS;
  return grow(bounds, slack, slack);
}
