import { between, type Rect } from '../../base/geometry.js';
import type { Plan, Recipe } from '../../core/index.js';
import { areasFor, type Areas, type Misfit } from './areas.js';

/** The first tiles take this much of a texture's side, which leaves room for most filters' margins. */
const FIRST_SHARE = 0.75;
/** Quartering a tile must cut what it needs to this share. Otherwise its margins would cost far more than it. */
const WORTHWHILE = 0.85;

/** A root, with a plan of its own. */
export interface Planned {
  readonly root: Recipe;
  readonly plan: Plan;
}

export interface Tile {
  readonly area: Rect;
  readonly areas: Areas;
}

/** Cuts a rect into as few near-equal parts as have no side over `most`, row by row. */
export function grid([x, y, width, height]: Rect, most: number): Rect[][] {
  const [across, down] = [Math.ceil(width / most), Math.ceil(height / most)];
  const left = (column: number): number => x + Math.round((width * column) / across);
  const top = (row: number): number => y + Math.round((height * row) / down);
  return Array.from({ length: down }, (_, row) =>
    Array.from({ length: across }, (_, column) =>
      between(left(column), top(row), left(column + 1), top(row + 1)),
    ),
  );
}

/**
 * Tiles that cover `areas` of a root, and for which every pass fits in a texture. With `subdivide` they
 * get smaller, but only where they must. Failing that, it gives the read that is in the way.
 */
export function divide(
  { root, plan }: Planned,
  areas: readonly Rect[],
  limit: number,
  subdivide: boolean,
): Tile[] | Misfit {
  const tiles: Tile[] = [];
  const cover = (parts: readonly Rect[], outer?: Misfit): Misfit | undefined => {
    for (const area of parts) {
      const needs = areasFor(plan, root, area, limit);
      if (!('read' in needs)) {
        tiles.push({ area, areas: needs });
        continue;
      }
      const longest = Math.max(area[2], area[3]);
      const stuck =
        !subdivide || longest === 1 || (needs.read === outer?.read && needs.side > outer.side * WORTHWHILE);
      const misfit = stuck ? needs : cover(grid(area, Math.ceil(longest / 2)).flat(), needs);
      if (misfit) return misfit;
    }
  };
  return cover(areas.flatMap((area) => grid(area, Math.floor(limit * FIRST_SHARE)).flat())) ?? tiles;
}
