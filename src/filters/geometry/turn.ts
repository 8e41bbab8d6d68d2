import type { Point, Rect, Size } from '../../base/geometry.js';
import { boundsOf, cornersOf } from './bounds.js';

/** A rotation about the centre. */
interface Turn {
  readonly fullSize: Size;
  /** The output's width and height, as steps in 0…1 of the input. */
  readonly across: Point;
  readonly down: Point;
  readonly reach: (area: Rect) => Rect;
}

export function turnOf(size: Size, degrees: number, bounds: 'grow' | 'keep' | 'crop'): Turn {
  const radians = ((degrees % 360) * Math.PI) / 180;
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  const [width, height] = size;
  const fullSize = bounds === 'keep' ? size : sizeFor(bounds, size, Math.abs(cos), Math.abs(sin));
  const across: Point = [(cos * fullSize[0]) / width, (-sin * fullSize[0]) / height];
  const down: Point = [(sin * fullSize[1]) / width, (cos * fullSize[1]) / height];
  const source = ([u, v]: Point, axis: 0 | 1): number =>
    0.5 + (u - 0.5) * across[axis] + (v - 0.5) * down[axis];
  const reach = (area: Rect): Rect => boundsOf(cornersOf(area).map((at) => [source(at, 0), source(at, 1)]));
  return { fullSize, across, down, reach };
}

function sizeFor(bounds: 'grow' | 'crop', size: Size, cos: number, sin: number): Size {
  const turned = ([width, height]: Size): Size => [width * cos + height * sin, width * sin + height * cos];
  // The slack absorbs the rounding of a right angle's cosine.
  if (bounds === 'grow') return [Math.ceil(turned(size)[0] - 1e-6), Math.ceil(turned(size)[1] - 1e-6)];
  const shape: Size = sin > cos ? [size[1], size[0]] : size;
  const scale = Math.min(size[0] / turned(shape)[0], size[1] / turned(shape)[1]);
  const side = (axis: 0 | 1): number => Math.max(1, Math.floor(shape[axis] * scale + 1e-6));
  return [side(0), side(1)];
}
