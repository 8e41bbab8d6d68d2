import { FramepipeError, show } from '../../base/errors.js';
import type { Point } from '../../base/geometry.js';
import { checkOptions, numberList } from '../../base/params.js';
import { MediaPipeModel, type MediaPipeOptions } from '../mediapipe/mediapipe-model.js';
import { asLandmarkerTask } from './face-mesh-package.js';
import { LANDMARK_COUNT } from './landmarks.js';

/**
 * What a face model answers: for each face, the 468 points of MediaPipe's face mesh, from 0 to 1 of the frame's sides.
 * Points after those, such as the irises', are ignored.
 */
export type FaceLandmarks = readonly (readonly Point[])[];

/** For {@link faceModel}. */
export interface FaceModelOptions extends MediaPipeOptions {
  /** The most faces to find, up to 16. Default 4. */
  maxFaces?: number;
}

const MAX_FACES = 16;
const OPTIONS = { maxFaces: { type: 'integer', default: 4, limits: [1, MAX_FACES] } } as const;

/** A checked copy of any model's answer. */
export function checkLandmarks(owner: string, answer: unknown): FaceLandmarks {
  const refuse = (what: string): never => {
    throw new FramepipeError(
      'INVALID_MODEL',
      `${owner}'s model gave ${what}. It must give a list of at most ${MAX_FACES} faces, each ${LANDMARK_COUNT} [x, y] from 0 to 1.`,
    );
  };
  if (!Array.isArray(answer) || answer.length > MAX_FACES) refuse(show(answer));
  return (answer as unknown[]).map((face) => {
    if (!Array.isArray(face)) return refuse(`the face ${show(face)}`);
    if (face.length < LANDMARK_COUNT) refuse(`a face of ${face.length} points`);
    return Array.from({ length: LANDMARK_COUNT }, (_, index) => {
      const [x = NaN, y = NaN] = numberList(face[index], 2, 3) ?? [];
      // A face may be partly out of the frame. Further out than this, the numbers are pixels.
      return Math.abs(x) < 5 && Math.abs(y) < 5 ? [x, y] : refuse(`the point ${show(face[index])}`);
    });
  });
}

function read({ faceLandmarks }: { faceLandmarks: { x: number; y: number }[][] }): FaceLandmarks {
  return faceLandmarks.map((face) => face.map(({ x, y }) => [x, y]));
}

/**
 * MediaPipe's face landmarker. Its `model` is `face_mesh_solution_packed_assets.data` from `@mediapipe/face_mesh`,
 * or a `face_landmarker.task`.
 */
export function faceModel(options: FaceModelOptions): MediaPipeModel<FaceLandmarks> {
  const { maxFaces, ...files } = Object(options) as FaceModelOptions;
  const numFaces = checkOptions('faceModel', OPTIONS, { maxFaces }).maxFaces;
  // Each frame is looked at afresh. MediaPipe's video mode would carry one node's faces over to another's frames.
  const task = { task: 'FaceLandmarker', method: 'detect', options: { numFaces } };
  return new MediaPipeModel(
    { name: 'faceModel', ...task, inputSize: 512, adapt: asLandmarkerTask, read },
    files,
  );
}
