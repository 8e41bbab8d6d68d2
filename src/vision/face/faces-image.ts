// Faces travel through the graph as an image of floats: a row for each face, and (x, y, 0, presence) for each landmark.
import { argumentError } from '../../base/errors.js';
import type { Point } from '../../base/geometry.js';
import { table, type Recipe } from '../../core/index.js';
import { LANDMARK_COUNT } from './landmarks.js';

/** A face that is being followed. */
export interface Face {
  /** The same for as long as the face is followed. */
  readonly id: number;
  /** The 468 points of MediaPipe's face mesh, steadied, from 0 to 1 of the picture's sides. */
  readonly landmarks: readonly Point[];
  /** How strongly effects apply. It rises to 1 once the face is found, and falls to 0 once it is lost. */
  readonly presence: number;
}

/** Stands for no faces, so that a filter can leave all its steps out. */
export const NO_FACES = /* @__PURE__ */ table(new Float32Array(4), [1, 1]);

export function texelsOf(faces: readonly Face[], rows: number): Float32Array {
  const texels = new Float32Array(4 * LANDMARK_COUNT * rows);
  for (const [row, { landmarks, presence }] of faces.slice(0, rows).entries())
    landmarks.forEach(([x, y], index) => texels.set([x, y, 0, presence], 4 * (row * LANDMARK_COUNT + index)));
  return texels;
}

/** How many faces are in input 1 of a filter. */
export function countFaces(filter: string, faces: Recipe): number {
  if (faces === NO_FACES) return 0;
  if (faces.content === 'data' && faces.size[0] === LANDMARK_COUNT) return faces.size[1];
  throw argumentError(`Input 1 of ${filter} is a picture. Pipe faces into it, as trackFaces gives them.`);
}
