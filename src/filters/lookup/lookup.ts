import { FramepipeError } from '../../base/errors.js';
import { convertSpace } from '../../color/convert.js';
import { defineFilter } from '../../core/index.js';
import { sameNumbers } from '../../base/geometry.js';
import { grade, INTENSITY, UNIT_DOMAIN } from './grade.js';
import { LAYOUT_NAMES, layoutsFor } from './layout.js';

/**
 * Grades input 0 by the 3D LUT whose image is input 1.
 *
 * Load the table with `ignoreProfile` and no `previewSize`. This filter checks the table's size but never sees its pixels, so it
 * cannot tell a 512×512 Hald image from tiles: for files that users bring, use {@link tableFromImage} and `lut`.
 */
export const lookup = defineFilter({
  name: 'lookup',
  params: {
    /** From the original, at 0, to the whole effect. */
    intensity: INTENSITY,
    /** How the image is arranged: see {@link TableLayout}. */
    layout: { type: 'choice', options: LAYOUT_NAMES, default: 'tiles' },
  },
  inputCount: 2,
  build({ intensity, layout }, [image, table], { colorSpace }) {
    const [cube] = layoutsFor(table.fullSize, [layout]);
    if (sameNumbers(table.size, table.fullSize)) {
      const tables = {
        cube: { entries: convertSpace(table, colorSpace, 'srgb'), layout: cube!, domain: UNIT_DOMAIN },
      };
      return grade(image, tables, { name: 'lookup', intensity, colorSpace });
    }
    throw new FramepipeError(
      'INVALID_TABLE',
      `lookup's table is reduced to ${table.size.join('×')}. Load it with no previewSize, within the GPU's limit.`,
    );
  },
});
