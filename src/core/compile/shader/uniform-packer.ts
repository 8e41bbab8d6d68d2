import type { Rect } from '../../../base/geometry.js';
import { UNIFORMS } from '../../gpu/program.js';
import type { Patch } from '../../recipe/recipe.js';
import { tick, type Version } from '../../recipe/version.js';

/** What a draw knows only when it runs. */
export interface DrawState {
  /** The part of the draw that the viewport shows, in 0…1. Its height is negative on a canvas. */
  readonly visible: Rect;
  /** One for each tap. */
  readonly patches: readonly Patch[];
}

export type Supply = (state: DrawState) => number | boolean | ArrayLike<number>;

/** Marks a vector whose home, a uniform or a flat varying, is settled once all the varyings are counted. */
const PENDING = /@(\d+)/g;

interface Slot {
  readonly supply: Supply;
  /** Where in the array each of its numbers goes. */
  readonly places: readonly number[];
  /** If it has one, its numbers hold until that is touched. */
  readonly version: Version | undefined;
}

/** Packs all of a draw's uniforms into one array, so that at most one GL call sends them. */
export class UniformPacker {
  /** Components taken in each vector. */
  private readonly used: number[] = [];
  private readonly slots: Slot[] = [];
  private values?: Float32Array;
  private filledAt = 0;

  get declaration(): string {
    return `uniform vec4 ${UNIFORMS}[${this.used.length}];`;
  }

  /** Shares a supply's numbers out among vectors of one to four each, and returns the GLSL that reads those. */
  vectors(lengths: readonly number[], supply: Supply, version?: Version): string[] {
    const places: number[] = [];
    this.slots.push({ supply, places, version });
    return lengths.map((length) => {
      let row = this.used.findIndex((taken) => taken + length <= 4);
      if (row < 0) row = this.used.push(0) - 1;
      const start = this.used[row]!;
      this.used[row] = start + length;
      for (let index = 0; index < length; index++) places.push(row * 4 + start + index);
      return `@${row}.${'xyzw'.slice(start, start + length)}`;
    });
  }

  /** Reserves whole vectors in a row, and returns the GLSL that reads vector `i` of them. */
  list(length: number, supply: Supply, version: Version): string {
    const first = this.used.length;
    for (let taken = 0; taken < length; taken += 4) this.used.push(4);
    this.slots.push({ supply, places: Array.from({ length }, (_, index) => first * 4 + index), version });
    return `${UNIFORMS}[${first} + i]`;
  }

  /**
   * Settles where each vector is read from. Up to `spareVaryings` reach the fragment shader as flat
   * varyings, which software rasterisers read much faster than uniforms. On Metal and D3D11 they cost each draw.
   */
  link(
    vertex: string,
    fragment: string,
    spareVaryings: number,
  ): { vertex: string; fragment: string; flats: [name: string, value: string][] } {
    const rows = [...new Set(Array.from(fragment.matchAll(PENDING), (match) => match[1]!))].slice(
      0,
      spareVaryings,
    );
    const uniform = (row: string): string => `${UNIFORMS}[${row}]`;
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
    const { slots, filledAt } = this;
    for (let slot = 0; slot < slots.length; slot++) {
      const { supply, places, version } = slots[slot]!;
      if (version && version.touchedAt < filledAt) continue;
      const value = supply(state);
      if (typeof value !== 'object') values[places[0]!] = Number(value);
      else for (let index = 0; index < places.length; index++) values[places[index]!] = value[index]!;
    }
    this.filledAt = tick();
    return values;
  }
}
