import { FramepipeError, show } from '../../base/errors.js';
import { numberList } from '../../base/params.js';
import type { Recipe } from '../../core/index.js';
import { grade, UNIT_DOMAIN, type GradeOptions, type Rgb, type Tables } from './grade.js';
import { pixelOf, type CubeLayout } from './layout.js';

/** The largest cube of floats: 35 MB, in a texture that any GPU can hold. */
export const MAX_FLOAT_SIDE = 129;

/** A LUT in main memory, for `lut`. It never changes, and any number of filters and contexts can share it. */
export class ColorTable {
  /** @internal */
  constructor(
    private readonly tables: Tables,
    /** A `.cube` file's `TITLE`. */
    readonly title?: string,
  ) {}

  /** The number of entries along each axis, or in a 1D table along its one. */
  get size(): number {
    const { cube, shaper } = this.tables;
    return cube?.layout.side ?? shaper!.curves.entries;
  }

  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  /** @internal */
  applyTo(image: Recipe, options: GradeOptions): Recipe {
    return grade(image, this.tables, options);
  }
}

export function tableOfCube(texels: Uint8Array | Float32Array, layout: CubeLayout): ColorTable {
  return new ColorTable({ cube: { entries: texels, layout, domain: UNIT_DOMAIN } });
}

/** A cube of floats that is being filled. It lies in tiles, in a texture that is nearly square. */
export class FloatCube {
  readonly cube: CubeLayout;
  readonly texels: Float32Array;

  constructor(side: number) {
    const columns = Math.ceil(Math.sqrt(side));
    const size = [columns * side, Math.ceil(side / columns) * side] as const;
    this.cube = { layout: 'tiles', side, size };
    this.texels = new Float32Array(size[0] * size[1] * 4);
  }

  /** Entries are numbered with red changing fastest and blue slowest. */
  levelsOf(entry: number): Rgb {
    const { side } = this.cube;
    return [entry % side, Math.floor(entry / side) % side, Math.floor(entry / side ** 2)];
  }

  set(entry: number, color: readonly number[]): void {
    this.texels.set(color, 4 * pixelOf(this.cube, ...this.levelsOf(entry)));
  }
}

/** Makes a table for `lut` by sampling any function of colour at `size` points along each axis, from 2 to 129. */
export function generateTable(colorFor: (color: Rgb) => readonly number[], size = 33): ColorTable {
  if (typeof colorFor !== 'function' || !Number.isInteger(size) || size < 2 || size > MAX_FLOAT_SIDE) {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `generateTable was given ${show(colorFor)} and ${show(size)}. Pass a function and a whole size from 2 to ${MAX_FLOAT_SIDE}.`,
    );
  }
  const floats = new FloatCube(size);
  for (let entry = 0; entry < size ** 3; entry++) {
    const [red, green, blue] = floats.levelsOf(entry);
    const color: Rgb = [red / (size - 1), green / (size - 1), blue / (size - 1)];
    const result = colorFor(color);
    if (!numberList(result, 3)) {
      throw new FramepipeError(
        'INVALID_TABLE',
        `generateTable's function gave ${show(result)} for ${show(color)}. It must give three finite numbers.`,
      );
    }
    floats.set(entry, result);
  }
  return tableOfCube(floats.texels, floats.cube);
}
