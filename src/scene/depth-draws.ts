import { mat3, mat4, vec3, vec4 } from 'gl-matrix';
import {
  confine,
  isEmpty,
  UNIT_RECT,
  wholeRect,
  type Point,
  type Rect,
  type Size,
} from '../base/geometry.js';
import { createStage, type ReadOptions, type Recipe } from '../core/index.js';
import { windowOnto } from '../readback/letterbox.js';
import { blendingOf } from './blending.js';
import { newMatrix } from './camera.js';
import { hullOf, type Hull } from './depth-order.js';
import type { LayerParams } from './layer-params.js';
import { isSolid, layerStage, type Material, type SceneDraw } from './layer-stage.js';
import { unitSquare, type Mesh } from './mesh.js';
import { pixelsAround, type Hit } from './placement.js';

const VERTEX = `int texel = gl_VertexID * 2, width = int(meshSize.x);
vec2 place = vec2(texel % width, texel / width) + 0.5;
uv = window.xy + window.zw * mesh((place + vec2(1.0, 0.0)) / meshSize).xy;
return transform * mesh(place / meshSize);`;

/** A mesh, and the way from its own space to clip space. */
export interface Model {
  readonly mesh: Mesh;
  readonly toClip: mat4;
}

export function modelOf({ mesh = unitSquare(), matrix }: LayerParams, viewProjection: mat4): Model {
  return {
    mesh,
    toClip: matrix ? mat4.multiply(newMatrix(), viewProjection, matrix) : viewProjection,
  };
}

/** Shared by all the layers that one picture textures. */
const pyramids = new WeakMap<Recipe, Recipe>();

function mipmapped(image: Recipe): Recipe {
  if (!pyramids.has(image))
    pyramids.set(image, createStage({ name: 'mipmaps', inputs: { image }, format: 'rgba8mip' }));
  return pyramids.get(image)!;
}

export function depthDraws(material: Material, { mesh, toClip }: Model, scene: Size): SceneDraw[] {
  const { params, image, mask } = material;
  const { scaleFilter, wrap, flipX, flipY } = params;
  const hull = hullOf(mesh, toClip);
  const bounds = screenBounds(hull, scene);
  if (isEmpty(bounds)) return [];
  // One viewport for all keeps the edges that meshes share watertight.
  const at = blendingOf(params.blendMode, false).backdrop ? bounds : wholeRect(scene);

  const read = (texture: Recipe): ReadOptions => ({
    image: scaleFilter === 'nearest' || scaleFilter === 'linear' ? texture : mipmapped(texture),
    sampling: { filter: scaleFilter === 'nearest' ? 'nearest' : 'linear', wrap },
  });
  const inputs = {
    image: read(image),
    ...(mask && { mask: read(mask) }),
    mesh: { image: mesh.table, reach: Infinity, sampling: { filter: 'nearest' } },
  } as const;
  const uniforms = {
    transform: mat4.multiply(newMatrix(), clipToViewport(at, scene), toClip),
    window: windowOnto(UNIT_RECT, UNIT_RECT, flipX, flipY) ?? UNIT_RECT,
    mirrored: mat4.determinant(toClip) > 0,
  };
  const geometry = { glsl: VERTEX, primitive: 'triangles', vertices: mesh.corners } as const;
  const solid = isSolid(material);
  const hasTwoSides = !solid && mesh.min.every((low, axis) => low < mesh.max[axis]!);
  // The far side of a translucent body comes first. Rows run downwards here, so GL calls that its front.
  const sides = hasTwoSides ? ['gl_FrontFacing == mirrored', 'gl_FrontFacing != mirrored'] : [undefined];
  return sides.map((discardIf) => ({
    ...layerStage(material, { size: scene, inputs, uniforms, geometry, discardIf }),
    depth: solid ? 'write' : 'test',
    at,
    bounds,
    hull,
  }));
}

/** To coordinates whose x and y span `at` from 0 to 1. */
function clipToViewport([x, y, width, height]: Rect, [across, down]: Size): mat4 {
  const matrix = mat4.fromTranslation(newMatrix(), [(across / 2 - x) / width, (down / 2 - y) / height, 0]);
  return mat4.scale(matrix, matrix, [across / 2 / width, -down / 2 / height, 1]);
}

function toPixels(clip: vec4, [width, height]: Size): Point {
  return [((1 + clip[0] / clip[3]) * width) / 2, ((1 - clip[1] / clip[3]) * height) / 2];
}

function screenBounds({ corners }: Hull, scene: Size): Rect {
  const ahead = corners.filter((corner) => corner[3] > 1e-6);
  if (ahead.length < corners.length) return ahead.length ? wholeRect(scene) : [0, 0, 0, 0];
  return confine(
    pixelsAround(
      corners.map((corner) => toPixels(corner, scene)),
      1,
    ),
    wholeRect(scene),
  );
}

/** Each triangle whose corners, as `key` gives them, mix to `wanted`: the same mix of their places and uvs. */
function* mixesOf(
  { mesh, toClip }: Model,
  wanted: vec3,
  key: (clip: vec4, uv: vec3) => vec3,
): Generator<{ clip: vec4; uv: Point }> {
  for (let first = 0; first < mesh.corners; first += 3) {
    const corners = [first, first + 1, first + 2].map((corner) => ({
      clip: vec4.transformMat4([0, 0, 0, 0], mesh.position(corner), toClip),
      uv: mesh.uv(corner),
    }));
    const keys = corners.flatMap(({ clip, uv }) => [...key(clip, uv)]);
    if (!mat3.invert(keys, keys)) continue;
    const weights = vec3.transformMat3([0, 0, 0], wanted, keys);
    if (Math.min(...weights) < -1e-9) continue;
    const [clip, uv] = [
      [0, 0, 0, 0],
      [0, 0, 0],
    ];
    corners.forEach((corner, index) => {
      vec4.scaleAndAdd(clip, clip, corner.clip, weights[index]!);
      vec3.scaleAndAdd(uv, uv, corner.uv, weights[index]!);
    });
    if (Math.abs(clip[2]!) <= clip[3]!) yield { clip, uv: [uv[0]! / uv[2]!, uv[1]! / uv[2]!] };
  }
}

/** The nearest of the mesh's triangles under a point of the scene. */
export function hitModel(model: Model, [width, height]: Size, [x, y]: Point): Hit | undefined {
  const ray = [(2 * x) / width - 1, 1 - (2 * y) / height, 1];
  let nearest: Hit | undefined;
  for (const { clip, uv } of mixesOf(model, ray, (corner) => [corner[0], corner[1], corner[3]])) {
    if (!nearest || clip[2] < nearest.depth) nearest = { uv, inside: true, depth: clip[2] };
  }
  return nearest;
}

/** Where the first triangle that shows a texture coordinate shows it. */
export function locateOnModel(model: Model, scene: Size, [u, v]: Point): Point | undefined {
  const [first] = mixesOf(model, [u, v, 1], (_, uv) => uv);
  return first && toPixels(first.clip, scene);
}
