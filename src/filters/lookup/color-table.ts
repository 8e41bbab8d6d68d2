import { FramepipeError, show } from '../../core/errors.js';
import { numberList } from '../../core/params.js';
import type { Recipe } from '../../core/recipe/recipe.js';
import { table } from '../../core/recipe/table.js';
import { grade, UNIT_DOMAIN, type Domain, type Rgb } from './grade.js';
import type { CubeLayout } from './layout.js';

/** The largest cube of floats: 35 MB, in a texture that any GPU can hold. */
export const MAX_FLOAT_SIDE = 129;

/** A 3D LUT in main memory, for `lut`. It never changes, and any number of filters and contexts can share it. */
export class ColorTable {
  /** @internal */
  constructor(
    private readonly texels: Uint8Array | Float32Array,
    private readonly cube: CubeLayout,
    private readonly domain: Domain = UNIT_DOMAIN,
    /** A `.cube` file's `TITLE`. */
    readonly title?: string,
  ) {}

  /** The number of entries along each axis. */
  get size(): number {
    return this.cube.side;
  }

  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  /** @internal */
  applyTo(image: Recipe, name: string, intensity: number): Recipe {
    return grade(name, image, table(this.texels, this.cube.size), this.cube, intensity, this.domain);
  }
}

/** Room for a cube's RGBA entries, red fastest, wrapped into a texture that is nearly square. */
export function emptyCube(side: number): { texels: Float32Array; cube: CubeLayout } {
  const columns = Math.ceil(Math.sqrt(side));
  const size = [columns * side, Math.ceil(side ** 2 / columns)] as const;
  return { texels: new Float32Array(size[0] * size[1] * 4), cube: { layout: 'hald', side, size } };
}

/** Makes a table for `lut` by sampling any function of colour at `size` points along each axis, from 2 to 129. */
export function generateTable(colorFor: (color: Rgb) => readonly number[], size = 33): ColorTable {
  if (typeof colorFor !== 'function' || !Number.isInteger(size) || size < 2 || size > MAX_FLOAT_SIDE) {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `generateTable was given ${show(colorFor)} and ${show(size)}. Pass a function and a whole size from 2 to ${MAX_FLOAT_SIDE}.`,
    );
  }
  const { texels, cube } = emptyCube(size);
  for (let entry = 0; entry < size ** 3; entry++) {
    const level = (stride: number): number => (Math.floor(entry / stride) % size) / (size - 1);
    const color: Rgb = [level(1), level(size), level(size * size)];
    const result = colorFor(color);
    if (!numberList(result, 3)) {
      throw new FramepipeError(
        'INVALID_TABLE',
        `generateTable's function gave ${show(result)} for ${show(color)}. It must give three finite numbers.`,
      );
    }
    texels.set(result, 4 * entry);
  }
  return new ColorTable(texels, cube);
}
