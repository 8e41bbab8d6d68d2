import { defineFilter } from '../../core/index.js';
import { generateTable, type ColorTable } from './color-table.js';
import { INTENSITY } from './grade.js';
import { applyLook, LOOKS } from './looks.js';

const tables: Partial<Record<keyof typeof LOOKS, ColorTable>> = {};

/**
 * One of six ready-made grades. Its table is generated on first use, so there is no file to ship.
 *
 * - `golden`: low, warm sunlight
 * - `cinema`: teal shadows under warm highlights
 * - `faded`: an old matte print
 * - `frost`: cool, pale and bright
 * - `bleach`: hard, with little colour
 * - `noir`: black and white through an orange filter
 */
export const look = defineFilter({
  name: 'look',
  params: {
    /** Which grade. */
    look: {
      type: 'choice',
      options: ['golden', 'cinema', 'faded', 'frost', 'bleach', 'noir'],
      default: 'golden',
    },
    /** From the original, at 0, to the whole effect. */
    intensity: INTENSITY,
  },
  build({ look, intensity }, [image], { colorSpace }) {
    tables[look] ??= generateTable((color) => applyLook(color, LOOKS[look]));
    return tables[look].applyTo(image, { name: 'look', intensity, colorSpace });
  },
});
