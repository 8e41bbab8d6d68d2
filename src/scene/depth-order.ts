import { mat4, vec4 } from 'gl-matrix';
import { postOrder } from '../base/traverse.js';
import { newMatrix } from './camera.js';
import type { Mesh } from './mesh.js';

/** Comparing every pair takes too long past this many layers, which are then sorted by their centres alone. */
const MAX_COMPARED = 128;
const TOUCHING = 1e-6;

/** Where the eye is in clip space, in any projection. */
const EYE: vec4 = [0, 0, -1, 0];

/** A mesh's bounding box in clip space. */
export interface Hull {
  readonly corners: readonly vec4[];
  /** Planes, positive outside. */
  readonly faces: readonly vec4[];
  /** Of its centre. Greater is further. */
  readonly depth: number;
}

export function hullOf({ min, max }: Mesh, toClip: mat4): Hull {
  const corners = Array.from({ length: 8 }, (_, corner) => {
    const side = (axis: number): number => ((corner >> axis) & 1 ? max : min)[axis]!;
    return vec4.transformMat4([0, 0, 0, 0], [side(0), side(1), side(2), 1], toClip);
  });
  const inverse = mat4.invert(newMatrix(), toClip);
  const forPlanes = inverse && mat4.transpose(inverse, inverse);
  const face = (axis: number, sign: number, bound: number): vec4 => {
    const plane = [0, 0, 0, -sign * bound];
    plane[axis] = sign;
    return vec4.transformMat4(plane, plane, forPlanes!);
  };
  const faces = forPlanes
    ? [0, 1, 2].flatMap((axis) => [face(axis, -1, min[axis]!), face(axis, 1, max[axis]!)])
    : [];
  return { corners, faces, depth: (corners[0]![2] + corners[7]![2]) / 2 };
}

/** Whether a face of `owner` has all of `other` outside it, and the eye outside (1) or inside (-1). */
function isParted(owner: Hull, other: Hull, eyeSide: 1 | -1): boolean {
  return owner.faces.some(
    (face) =>
      vec4.dot(face, EYE) * eyeSide > 0 &&
      other.corners.every((corner) => vec4.dot(face, corner) > -TOUCHING),
  );
}

function mayCover(front: Hull, back: Hull): boolean {
  return !isParted(front, back, 1) && !isParted(back, front, -1);
}

/** Far to near. Centres alone mislead when a large window stands beside a small one, so faces decide first. */
export function farToNear<T>(items: readonly T[], hull: (item: T) => Hull): T[] {
  const byCentre = [...items].sort((a, b) => hull(b).depth - hull(a).depth);
  if (items.length > MAX_COMPARED) return byCentre;
  const behind = (item: T): T[] =>
    byCentre.filter((other) => mayCover(hull(item), hull(other)) && !mayCover(hull(other), hull(item)));
  return postOrder(byCentre, behind);
}
