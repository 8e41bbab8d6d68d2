// Face filters draw small meshes, which a vertex shader places by the landmarks. So a face that moves changes one small
// texture and no uniform, and only its own pixels are shaded.
import { wholeRect } from '../../../base/geometry.js';
import {
  composite,
  createStage,
  table,
  type Blend,
  type DrawOptions,
  type ReadOptions,
  type Recipe,
} from '../../../core/index.js';
import { ENDS, LEFT_EYE, RIGHT_EYE, SIDES, type Midpoint } from '../landmarks.js';

/** What a face filter is given. */
export interface Subject {
  readonly picture: Recipe;
  readonly faces: Recipe;
}

/** Triangles that are drawn once for each face. */
export interface Mesh {
  /** For each vertex, a row of texels. */
  readonly data: Recipe;
  /** Returns the vertex's position. It sees `face`, its `pose`, and its own texels as `attributeAt(column)`. */
  readonly glsl: string;
  readonly carries?: number;
}

export function meshData(vertices: readonly (readonly number[])[]): Recipe {
  return table(new Float32Array(vertices.flat()), [vertices[0]!.length / 4, vertices.length]);
}

/** Two triangles, whose attribute is a corner from -0.5 to 0.5. */
export const QUAD = /* @__PURE__ */ meshData(
  /* @__PURE__ */ [0, 1, 2, 1, 2, 3].map((corner) => [(corner & 1) - 0.5, (corner >> 1) - 0.5, 0, 0]),
);

/** GLSL for a point of this face, in full-size pixels. */
export function pointAt([a, b]: Midpoint): string {
  return `between(${a}.0, ${b}.0)`;
}

const NEAREST = { filter: 'nearest' } as const;

export const anywhere = (image: Recipe): ReadOptions => ({ image, reach: Infinity });

// A pose is the face's middle, and the vector that spans its width. Face space has that origin and that unit, with y
// towards the chin. A turned head looks narrower and a nodding one shorter, so the larger measure gives the size.
const POSE = `vec2 turned(vec2 offset, vec4 pose) { return mat2(pose.zw, -pose.w, pose.z) * offset; }
vec2 toPicture(vec2 point, vec4 pose) { return pose.xy + turned(point, pose); }
vec2 toFace(vec2 point, vec4 pose) {
  return (point - pose.xy) * mat2(pose.zw, -pose.w, pose.z) / max(dot(pose.zw, pose.zw), 1e-6);
}`;

const vertexHelpers = (): string => `float face;
vec4 attributeAt(int column) {
  return mesh((vec2(column, gl_VertexID % int(meshSize.y)) + 0.5) / meshSize);
}
vec4 texelOf(float index) { return faces((vec2(index, face) + 0.5) / facesSize); }
vec2 landmark(float index) { return texelOf(index).xy * pictureSides; }
vec2 between(float a, float b) { return (landmark(a) + landmark(b)) / 2.0; }
float presence() { return texelOf(0.0).a; }
vec4 poseOf() {
  float width = distance(landmark(${SIDES[0]}.0), landmark(${SIDES[1]}.0));
  float height = distance(landmark(${ENDS[0]}.0), landmark(${ENDS[1]}.0));
  vec2 across = ${pointAt(RIGHT_EYE)} - ${pointAt(LEFT_EYE)};
  // Landmarks that were mirrored by hand have their eyes swapped.
  vec2 down = landmark(${ENDS[1]}.0) - landmark(${ENDS[0]}.0);
  across *= sign(across.x * down.y - across.y * down.x) / max(length(across), 1e-6);
  return vec4(${pointAt(SIDES)}, across * max(width, height / 1.15));
}`;

/** Completes a step so that it draws `mesh` for each face. */
export function faceStep({ picture, faces }: Subject, mesh: Mesh, step: DrawOptions): DrawOptions {
  const exact = (image: Recipe): ReadOptions => ({ ...anywhere(image), sampling: NEAREST });
  return {
    ...step,
    inputs: { ...step.inputs, faces: exact(faces), mesh: exact(mesh.data) },
    uniforms: { ...step.uniforms, pictureSides: picture.fullSize },
    helpers: [POSE, ...(step.helpers ?? [])],
    geometry: {
      primitive: 'triangles',
      vertices: mesh.data.size[1] * faces.size[1],
      carries: mesh.carries,
      helpers: [POSE, vertexHelpers()],
      glsl: `face = float(gl_VertexID / int(meshSize.y));
        vec4 pose = poseOf();
        ${mesh.glsl}`,
    },
  };
}

/** The picture with a step's meshes drawn onto it. Every other pixel is left as it is. */
export function drawnOnto(picture: Recipe, step: DrawOptions, blend?: Blend): Recipe {
  const { size, fullSize, content } = picture;
  const { name } = step;
  const at = wholeRect(size);
  const meshes = createStage({ ...step, size, fullSize });
  // A camera's frame that is stored for the meshes need not be converted again.
  const sampling = meshes.reads.some(({ recipe }) => recipe === picture) ? NEAREST : undefined;
  const layers = [
    { stage: createStage({ name, inputs: { picture: { image: picture, sampling } } }), at },
    { stage: meshes, at, blend },
  ];
  return composite({ name, size, fullSize, content, layers });
}
