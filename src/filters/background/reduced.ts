import { scaleSize, type Size } from '../../base/geometry.js';
import { scaleOf, type Recipe, type Stage } from '../../core/index.js';
import { reducedFor, shortcuts } from '../../readback/letterbox.js';

/** The image, ready to be read at `size` with one tap. Readers that want about the same size share the work. */
export function reduced(image: Recipe, size: Size): Recipe {
  return reducedFor(shortcuts.get(image)?.(image as Stage, size) ?? image, size);
}

/** The sizes of a step that is to be blurred by `sigma` full-size pixels, and so needs no more than these. */
export function sizesToBlur(image: Recipe, sigma: number): Pick<Recipe, 'size' | 'fullSize'> {
  const drawn = sigma * scaleOf(image);
  const factor = [8, 4, 2].find((each) => drawn >= 2 * each) ?? 1;
  return { size: scaleSize(image.size, 1 / factor), fullSize: image.fullSize };
}
