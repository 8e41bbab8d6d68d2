import { FramepipeError, show } from '../base/errors.js';
import { table, type Recipe } from '../core/index.js';

const MAX_INDICES = 2 ** 20;
/** Two texels: x, y, z, 1 and u, v, 1, 0. */
const CORNER_LENGTH = 8;

/** What a {@link Mesh} is made from. */
export interface MeshData {
  /** x, y, z for each vertex. */
  readonly positions: ArrayLike<number>;
  /** u, v for each vertex. `[0, 0]` is the picture's top left. */
  readonly uvs: ArrayLike<number>;
  /** Three vertices for each triangle. Without them the vertices are taken in order. */
  readonly indices?: ArrayLike<number>;
}

function invalid(problem: string): FramepipeError {
  return new FramepipeError('INVALID_ARGUMENT', `The mesh's ${problem}.`);
}

/** How many groups of `size` numbers a list has. */
function countOf(name: string, list: ArrayLike<number> | undefined, size: number): number {
  const count = Array.isArray(list) || ArrayBuffer.isView(list) ? list.length / size : 0;
  if (count > 0 && Number.isInteger(count)) return count;
  throw invalid(`${name} are ${show(list)}. Give a flat list whose length is a multiple of ${size}`);
}

/** Triangles for a layer in depth. It copies its data, and layers that share one share its upload. */
export class Mesh {
  /** @internal Three for each triangle. */
  readonly corners: number;
  /** @internal Its bounding box. */
  readonly min = [Infinity, Infinity, Infinity];
  /** @internal */
  readonly max = [-Infinity, -Infinity, -Infinity];
  /** @internal The corners as a texture, which the engine uploads, keeps and restores like any other. */
  readonly table: Recipe;
  private readonly values: Float32Array;

  constructor(data: MeshData) {
    const { positions, uvs, indices } = Object(data) as MeshData;
    const vertices = countOf('positions', positions, 3);
    if (countOf('uvs', uvs, 2) !== vertices)
      throw invalid(`uvs do not match its ${vertices} vertices. Give two numbers for each`);
    this.corners =
      3 * (indices === undefined ? countOf('positions', positions, 9) : countOf('indices', indices, 3));
    if (this.corners > MAX_INDICES) {
      throw new FramepipeError(
        'TOO_LARGE',
        `The mesh has ${this.corners} indices. Split it into parts of at most ${MAX_INDICES}.`,
      );
    }
    const perRow = Math.ceil(Math.sqrt(this.corners / 2));
    const rows = Math.ceil(this.corners / perRow);
    this.values = new Float32Array(perRow * rows * CORNER_LENGTH);
    for (let corner = 0; corner < this.corners; corner++) {
      const index = indices ? indices[corner]! : corner;
      if (!(Number.isInteger(index) && index >= 0 && index < vertices))
        throw invalid(
          `index ${corner} is ${show(index)}. It must be a whole number from 0 to ${vertices - 1}`,
        );
      const position = [0, 1, 2].map((axis) => positions[index * 3 + axis]!);
      const numbers = [...position, 1, uvs[index * 2]!, uvs[index * 2 + 1]!, 1];
      if (!numbers.every((value) => typeof value === 'number' && Number.isFinite(Math.fround(value))))
        throw invalid(
          `vertex ${index} is at ${show(position)} with uv ${show(numbers.slice(4, 6))}. Give finite numbers`,
        );
      this.values.set(numbers, corner * CORNER_LENGTH);
      position.forEach((value, axis) => {
        this.min[axis] = Math.min(this.min[axis]!, value);
        this.max[axis] = Math.max(this.max[axis]!, value);
      });
    }
    this.table = table(this.values, [perRow * 2, rows]);
  }

  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  /** @internal x, y, z, 1. */
  position(corner: number): Float32Array {
    return this.values.subarray(corner * CORNER_LENGTH, corner * CORNER_LENGTH + 4);
  }

  /** @internal u, v, 1. */
  uv(corner: number): Float32Array {
    return this.values.subarray(corner * CORNER_LENGTH + 4, corner * CORNER_LENGTH + 7);
  }
}

let square: Mesh | undefined;

export function unitSquare(): Mesh {
  return (square ??= new Mesh({
    positions: [-0.5, 0.5, 0, 0.5, 0.5, 0, -0.5, -0.5, 0, 0.5, -0.5, 0],
    uvs: [0, 0, 1, 0, 0, 1, 1, 1],
    indices: [0, 2, 1, 1, 2, 3],
  }));
}
