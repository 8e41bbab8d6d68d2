import type { Rect } from '../geometry.js';
import { NUMBERS } from '../gpu/program.js';
import type { Patch } from '../recipe/recipe.js';

/** What a draw knows only when it runs. */
export interface DrawState {
  /** The part of the draw that the viewport shows, in 0…1. Its height is negative on a canvas. */
  readonly visible: Rect;
  /** One for each tap. */
  readonly patches: readonly Patch[];
}

export type Supply = (state: DrawState) => number | ArrayLike<number>;

/** Marks a vector whose home, a uniform or a flat varying, is settled once all the varyings are counted. */
const PENDING = /@(\d+)/g;

/** Packs all of a draw's numbers into one uniform array, so that at most one GL call sends them. */
export class NumberBlock {
  /** Components taken in each vector. */
  private readonly used: number[] = [];
  private readonly supplies: (readonly [offset: number, supply: Supply])[] = [];
  private values?: Float32Array;

  get declaration(): string {
    return `uniform vec4 ${NUMBERS}[${this.used.length}];`;
  }

  /** Reserves one to four numbers, and returns the GLSL that reads them. */
  vector(length: number, supply: Supply): string {
    let row = this.used.findIndex((taken) => taken + length <= 4);
    if (row < 0) row = this.used.push(0) - 1;
    const start = this.used[row]!;
    this.used[row] = start + length;
    this.supplies.push([row * 4 + start, supply]);
    return `@${row}.${'xyzw'.slice(start, start + length)}`;
  }

  /** Reserves a column-major matrix. */
  matrix(side: number, supply: (state: DrawState) => ArrayLike<number>): string {
    const column = (index: number): string =>
      this.vector(
        side,
        (state) => Array.prototype.slice.call(supply(state), index * side, (index + 1) * side) as number[],
      );
    return `mat${side}(${Array.from({ length: side }, (_, index) => column(index)).join(', ')})`;
  }

  /** Reserves whole vectors in a row, and returns the GLSL that reads vector `i` of them. */
  list(length: number, supply: Supply): string {
    const first = this.used.length;
    for (let taken = 0; taken < length; taken += 4) this.used.push(4);
    this.supplies.push([first * 4, supply]);
    return `${NUMBERS}[${first} + i]`;
  }

  /**
   * Settles where each vector is read from. Up to `spareVaryings` reach the fragment shader as flat
   * varyings, which software rasterisers read much faster than uniforms.
   */
  link(vertex: string, fragment: string, spareVaryings: number): Linked {
    const rows = [...new Set(Array.from(fragment.matchAll(PENDING), (match) => match[1]!))].slice(
      0,
      spareVaryings,
    );
    const uniform = (row: string): string => `${NUMBERS}[${row}]`;
    return {
      vertex: vertex.replace(PENDING, (_, row: string) => uniform(row)),
      fragment: fragment.replace(PENDING, (_, row: string) =>
        rows.includes(row) ? `fp_flat${row}` : uniform(row),
      ),
      flats: rows.map((row) => [`fp_flat${row}`, uniform(row)]),
    };
  }

  /** The array is reused by the next call. */
  fill(state: DrawState): Float32Array {
    const values = (this.values ??= new Float32Array(this.used.length * 4));
    for (const [offset, supply] of this.supplies) {
      const value = supply(state);
      if (typeof value === 'number') values[offset] = value;
      else values.set(value, offset);
    }
    return values;
  }
}

interface Linked {
  readonly vertex: string;
  readonly fragment: string;
  readonly flats: readonly (readonly [name: string, value: string])[];
}
