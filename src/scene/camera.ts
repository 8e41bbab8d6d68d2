import { glMatrix, mat4 } from 'gl-matrix';
import { FramepipeError } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import { checkOptions, type ParamSpecs } from '../base/params.js';
import { MATRIX } from './specs.js';

const CAMERA = {
  type: { type: 'choice', options: ['perspective', 'orthographic'], default: 'perspective' },
  eye: { type: 'vector', default: [0, 0, 3] },
  target: { type: 'vector', default: [0, 0, 0] },
  up: { type: 'vector', default: [0, 1, 0] },
  fieldOfView: { type: 'number', default: 45, limits: [0.01, 179] },
  viewHeight: { type: 'number', default: 2, limits: [1e-6, 1e12] },
  near: { type: 'number', default: 0.1 },
  far: { type: 'number', default: 100 },
  view: MATRIX,
  projection: MATRIX,
} as const satisfies ParamSpecs;

/** In OpenGL's conventions: right-handed, with y up. */
export interface SceneCamera {
  /** Default `perspective`. */
  readonly type?: 'perspective' | 'orthographic';
  /** Default `[0, 0, 3]`. */
  readonly eye?: ArrayLike<number>;
  /** Default the origin. */
  readonly target?: ArrayLike<number>;
  /** Default `[0, 1, 0]`. */
  readonly up?: ArrayLike<number>;
  /** In perspective: degrees from top to bottom. Default 45. */
  readonly fieldOfView?: number;
  /** Orthographic: units from top to bottom. Default 2. */
  readonly viewHeight?: number;
  /** Default 0.1. */
  readonly near?: number;
  /** Default 100. */
  readonly far?: number;
  /** A matrix in place of `eye`, `target` and `up`. */
  readonly view?: ArrayLike<number>;
  /** A matrix in place of the rest. */
  readonly projection?: ArrayLike<number>;
}

/** Plain arrays keep double precision, where gl-matrix's own would round to 32 bits. */
export function newMatrix(): mat4 {
  return Array<number>(16).fill(0);
}

export function checkCamera(value: unknown): SceneCamera {
  return checkOptions('The camera', CAMERA, value);
}

/** From the world to clip space. */
export function viewProjectionOf(camera: SceneCamera, [width, height]: Size): mat4 {
  const { type, eye, target, up, fieldOfView, viewHeight, near, far, ...given } = checkOptions(
    'The camera',
    CAMERA,
    camera,
  );
  const refuse = (problem: string): never => {
    throw new FramepipeError('INVALID_ARGUMENT', `The camera's ${problem}.`);
  };
  const isPerspective = type === 'perspective';
  if (far <= near || (isPerspective && near <= 0))
    refuse(`near is ${near} and its far ${far}. Keep near under far, and in perspective over 0`);
  const view = given.view ?? mat4.lookAt(newMatrix(), eye, target, up);
  if (
    !given.view &&
    (eye.every((at, axis) => Math.abs(at - target[axis]!) < glMatrix.EPSILON) || !mat4.determinant(view))
  )
    refuse('eye is at its target, or looks along up. Move the eye, or give another up');
  const [right, top] = [(viewHeight * width) / height / 2, viewHeight / 2];
  const projection =
    given.projection ??
    (isPerspective
      ? mat4.perspective(newMatrix(), glMatrix.toRadian(fieldOfView), width / height, near, far)
      : mat4.ortho(newMatrix(), -right, right, -top, top, near, far));
  return mat4.multiply(newMatrix(), projection, view);
}
