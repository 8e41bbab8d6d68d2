import { defineFilter } from '../../core/filter/define-filter.js';
import { generateTable, type ColorTable } from './color-table.js';
import { INTENSITY } from './grade.js';
import { develop, LOOKS } from './looks.js';

const tables: Partial<Record<keyof typeof LOOKS, ColorTable>> = {};

/** One of six ready-made grades. Its table is generated on first use. */
export const look = defineFilter({
  name: 'look',
  params: {
    look: {
      type: 'choice',
      options: ['golden', 'cinema', 'faded', 'frost', 'bleach', 'noir'],
      default: 'golden',
    },
    intensity: INTENSITY,
  },
  build({ look, intensity }, [image]) {
    tables[look] ??= generateTable((color) => develop(color, LOOKS[look]));
    return tables[look].applyTo(image, 'look', intensity);
  },
});
