import { glMatrix, mat2d, vec2 } from 'gl-matrix';
import {
  confine,
  fitRect,
  fitSize,
  isEmpty,
  sizeOf,
  wholeRect,
  type Point,
  type Rect,
  type Size,
} from '../base/geometry.js';
import { boundsOf } from '../filters/geometry/bounds.js';
import { roundedOut } from '../readback/tiling/areas.js';
import type { LayerParams } from './layer-params.js';

/** Where a flat layer lies. */
export interface Placement {
  /** The whole cropped picture, from the box's top left corner. */
  readonly picture: Rect;
  /** The part of it that shows. */
  readonly shown: Rect;
  /** From the box to the scene. */
  readonly toScene: mat2d;
}

/** The part of a source of `size` that the layer takes. It is empty if the crop misses the source. */
export function cropOf({ crop }: LayerParams, size: Size): Rect {
  return crop ? confine(crop, wholeRect(size)) : wholeRect(size);
}

/** Undefined if nothing shows. */
export function placementOf(params: LayerParams, cropped: Size): Placement | undefined {
  const { x, y, anchor, rotation, fit, align, clip } = params;
  const box = boxOf(params, cropped);
  if (isEmpty(wholeRect(box))) return;
  const [width, height] = fitSize(cropped, box, fit);
  // In a box of whole pixels the picture takes whole pixels too, which keeps its edges sharp.
  const picture: Rect = box.every(Number.isInteger)
    ? fitRect(cropped, box, fit, align)
    : [(box[0] - width) * align[0], (box[1] - height) * align[1], width, height];
  const shown = clip ? confine(picture, wholeRect(box)) : picture;
  const toScene = mat2d.rotate([0, 0, 0, 0, 0, 0], [1, 0, 0, 1, x, y], glMatrix.toRadian(rotation % 360));
  mat2d.translate(toScene, toScene, [-anchor[0] * box[0], -anchor[1] * box[1]]);
  return isEmpty(shown) ? undefined : { picture, shown, toScene };
}

function boxOf({ width, height }: LayerParams, [across, down]: Size): Size {
  const follow = (side: number, ratio: number): number =>
    Number.isInteger(side) ? Math.max(1, Math.round(side * ratio)) : side * ratio;
  if (width !== undefined) return [width, height ?? follow(width, down / across)];
  return height === undefined ? [across, down] : [follow(height, across / down), height];
}

export function transform(map: mat2d, [x, y]: Point): Point {
  return vec2.transformMat2d([0, 0], [x, y], map) as unknown as Point;
}

/** The whole pixels that hold all the points, with `margin` to spare. */
export function pixelsAround(points: readonly Point[], margin: number): Rect {
  return roundedOut(boundsOf(points), margin);
}

/** What a point of the scene meets of a layer. */
export interface Hit {
  /** In 0…1 of the cropped picture, before any flip. */
  readonly uv: Point;
  readonly inside: boolean;
  /** Greater is further. */
  readonly depth: number;
}

export function hitFlat({ picture, shown, toScene }: Placement, cornerRadius: number, point: Point): Hit {
  const [x, y] = transform(mat2d.invert([0, 0, 0, 0, 0, 0], toScene)!, point);
  const radius = radiusOf(cornerRadius, shown);
  const [left, top, width, height] = shown;
  const pastCorner = (at: number, side: number): number =>
    Math.max(Math.abs(at - side / 2) - side / 2 + radius, 0);
  const inside = Math.hypot(pastCorner(x - left, width), pastCorner(y - top, height)) <= radius;
  return { uv: [(x - picture[0]) / picture[2], (y - picture[1]) / picture[3]], inside, depth: 0 };
}

export function locateFlat({ picture, toScene }: Placement, [u, v]: Point): Point {
  return transform(toScene, [picture[0] + u * picture[2], picture[1] + v * picture[3]]);
}

export function radiusOf(cornerRadius: number, shown: Rect): number {
  return Math.min(cornerRadius, Math.min(...sizeOf(shown)) / 2);
}
