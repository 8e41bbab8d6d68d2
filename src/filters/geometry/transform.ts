import { mat3, vec3 } from 'gl-matrix';
import { UNIT_RECT, type Point, type Rect } from '../../base/geometry.js';
import { boundsOf, cornersOf } from './bounds.js';
import { defineWarp } from './warp.js';

const IDENTITY_3D = [
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
  [0, 0, 0, 1],
];

// Plain arrays keep double precision, where gl-matrix's own constructors would round to 32 bits.
const blank = (): number[] => Array<number>(9).fill(0);
const product = (...matrices: mat3[]): mat3 => matrices.reduce((a, b) => mat3.multiply(blank(), a, b));
/** A matrix that flattens the image has no inverse. Zeros then put every pixel outside it. */
const inverse = (matrix: mat3): mat3 => mat3.invert(blank(), matrix) ?? blank();

function reachThrough(toInput: mat3, area: Rect): Rect {
  const corners = cornersOf(area).map(([u, v]) => vec3.transformMat3([0, 0, 0], [u, v, 1], toInput));
  const inFront = corners.filter((corner) => corner[2] > 0);
  if (inFront.length < corners.length) return inFront.length ? UNIT_RECT : [0, 0, 0, 0];
  return boundsOf(corners.map((corner): Point => [corner[0] / corner[2], corner[1] / corner[2]]));
}

/**
 * Moves the image within its frame, whose x runs from −1 to 1, as Core Animation's matrices do.
 *
 * The edge is hard and each pixel is one bilinear read, so `resize` first to shrink by more than half.
 */
export const transform = defineWarp({
  name: 'transform',
  params: {
    /** [a, b, c, d, tx, ty] sends (x, y) to (ax + cy + tx, bx + dy + ty). */
    affineTransform: { type: 'vector', default: [1, 0, 0, 1, 0, 0] },
    /** Multiplies the row (x, y, 0, 1), after `affineTransform`. */
    transform3D: { type: 'matrix', default: IDENTITY_3D },
    /** Makes y span as much as x does, whatever the image's shape. */
    ignoreAspectRatio: { type: 'boolean', default: false },
    /** Puts the origin at the top left, and makes x run from 0 to 1. */
    anchorTopLeft: { type: 'boolean', default: false },
  },
  uncovers: true,
  plan({ affineTransform, transform3D, ignoreAspectRatio, anchorTopLeft }, aspect) {
    const [span, start] = anchorTopLeft ? [1, 0] : [2, -1];
    const tall = ignoreAspectRatio ? 1 : aspect[1];
    const toFrame: mat3 = [span, 0, 0, 0, span * tall, 0, start, start * tall, 1];
    const affine = [0, 2, 4].flatMap((at) => [...affineTransform.slice(at, at + 2), Number(at === 4)]);
    const flat = product(affine, toFrame);
    const isNotZ = (_: unknown, axis: number): boolean => axis !== 2;
    const rows = transform3D.filter(isNotZ);
    const toInput = product(
      inverse(
        product(
          rows.flatMap((row) => row.filter(isNotZ)),
          flat,
        ),
      ),
      toFrame,
    );
    const depths = rows.map((row) => (row[2]! * 2) / span);
    const toDepth = vec3.transformMat3([0, 0, 0], depths, mat3.transpose(blank(), flat));
    return { uniforms: { toInput, toDepth }, reach: (area) => reachThrough(toInput, area) };
  },
  glsl: `vec3 ray = toInput * vec3(uv, 1.0);
    vec2 at = ray.xy / max(ray.z, 1e-20);
    bool covered = ray.z > 0.0 && at == clamp(at, 0.0, 1.0) && abs(dot(ray, toDepth)) <= 1.0;
    return covered ? image(at) : vec4(0.0);`,
});
