import { defineFilter } from '../../core/filter/define-filter.js';
import { ColorTable } from './color-table.js';
import { INTENSITY } from './grade.js';

/** Grades the picture by a 3D LUT in memory. Until it has one, it changes nothing. */
export const lut = defineFilter({
  name: 'lut',
  params: {
    table: {
      type: 'custom',
      default: undefined,
      expected: 'a table from parseCube, tableFromImage or generateTable',
      check: (value: unknown) => (value instanceof ColorTable ? value : undefined),
    },
    intensity: INTENSITY,
  },
  build: ({ table, intensity }, [image]) => table?.applyTo(image, 'lut', intensity) ?? image,
});
