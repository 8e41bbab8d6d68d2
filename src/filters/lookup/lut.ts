import { defineFilter } from '../../core/index.js';
import { ColorTable } from './color-table.js';
import { INTENSITY } from './grade.js';

/**
 * Grades the picture by a 1D or 3D LUT in memory. Until it has one, it changes nothing.
 *
 * In a cube, interpolation is tetrahedral, so greys are read from the table's grey diagonal alone. It takes four exact reads
 * and needs no `OES_texture_float_linear`.
 */
export const lut = defineFilter({
  name: 'lut',
  params: {
    /** From {@link parseCube}, {@link tableFromImage} or {@link generateTable}. */
    table: {
      type: 'custom',
      default: undefined,
      expected: 'a table from parseCube, tableFromImage or generateTable',
      check: (value: unknown) => (value instanceof ColorTable ? value : undefined),
    },
    /** From the original, at 0, to the whole effect. */
    intensity: INTENSITY,
  },
  build: ({ table, intensity }, [image], { colorSpace }) =>
    table?.applyTo(image, { name: 'lut', intensity, colorSpace }) ?? image,
});
