import type { mat2d } from 'gl-matrix';
import { footprint, IDENTITY, isAligned, MAX_FOOTPRINT } from '../../recipe/mapping.js';
import type { Recipe, Stage } from '../../recipe/recipe.js';
import { viewThrough, type UvTransform } from './uv-transform.js';

/** Whether each pixel of `reader` falls on exactly one pixel of `input`. */
export function readsExactly(reader: Stage, map: mat2d | undefined, input: Recipe): boolean {
  return !reader.geometry && isAligned(map ?? IDENTITY, reader.size, input.size);
}

/** Whether `stage` may be computed at the pixels of `top`, the draw's own stage, which sees it through `view`. */
export function survivesRescaling(top: Stage, view: UvTransform, stage: Stage, onDisplay: boolean): boolean {
  if (readsExactly(top, view.map, stage)) return true;
  // Resampling once in place of twice gives other pixels, even for a linear stage. A source is only ever resampled once.
  const exact =
    stage.rescaling === 'always' &&
    (stage.repeatable || stage.reads.every((read) => readsExactly(stage, read.map, read.recipe)));
  if (!exact && !(onDisplay && stage.rescaling !== 'never')) return false;
  // Two mild reductions in a row can add up to one that would skip pixels.
  return stage.reads.every(
    (read) =>
      Math.max(...footprint(viewThrough(view, read).map, top.size, read.recipe.size)) <= MAX_FOOTPRINT,
  );
}
