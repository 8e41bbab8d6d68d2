import {
  between,
  confine,
  grow,
  partOf,
  union,
  UNIT_RECT,
  wholeRect,
  type Rect,
  type Size,
} from '../../base/geometry.js';
import {
  latest,
  mapRect,
  type AnyRecipe,
  type Areas,
  type Draw,
  type Plan,
  type Recipe,
  type Tap,
} from '../../core/index.js';

/** A read after which more of an image is needed than fits in a texture. */
export interface Misfit extends Tap {
  /** The longer side of what is needed. */
  readonly side: number;
}

/** A table is uploaded whole, whatever the context's limit. */
export function isTable(recipe: Recipe): boolean {
  const stored = recipe as AnyRecipe;
  return stored.kind === 'stored' && !!stored.provider.unowned;
}

/** The pixels of each pass that are needed to draw the pixels `area` of `root`, unless some side is over `limit`. */
export function areasFor(plan: Plan, root: Recipe, area: Rect, limit: number): Areas | Misfit {
  const areas = new Map([[root, area]]);
  for (const { recipe, draws } of plan.passes.values()) {
    const wanted = areas.get(recipe);
    if (!wanted) continue;
    for (const draw of draws) {
      for (const tap of draw.taps) {
        const { read } = tap;
        const own = neededBy(tap, draw, wanted);
        const needed = union(own, areas.get(read.recipe) ?? own);
        const side = Math.max(needed[2], needed[3]);
        if (side > limit && !isTable(read.recipe)) return { ...tap, side };
        areas.set(read.recipe, needed);
      }
    }
  }
  return areas;
}

/** The part of a draw that falls in `area` of its pass, in the draw's own 0…1 coordinates. */
function visiblePart({ layer }: Draw, area: Rect): Rect {
  const { at } = latest(layer);
  return partOf(confine(area, at), at);
}

function neededBy({ read, transform, sampling }: Tap, draw: Draw, area: Rect): Rect {
  const { size } = read.recipe;
  if (sampling.wrap === 'repeat') return wholeRect(size);
  const { reach = 0 } = latest(read);
  // A vertex stage may show any part of its input anywhere.
  const centres = draw.root.stage.geometry ? UNIT_RECT : mapRect(transform.map, visiblePart(draw, area));
  return typeof reach === 'number' ? toPixels(centres, reach, size) : toPixels(reach(centres), 0, size);
}

/** Rounds outwards, with a pixel to spare for interpolation. Never empty, since reads clamp to the edge. */
function toPixels([x, y, w, h]: Rect, reach: number, [width, height]: Size): Rect {
  const margin = Math.min(reach, width + height) + 1;
  const [left, top, across, down] = grow([x * width, y * height, w * width, h * height], margin, margin);
  const outer = between(Math.floor(left), Math.floor(top), Math.ceil(left + across), Math.ceil(top + down));
  const inner = confine(outer, [0, 0, width, height]);
  return [Math.min(inner[0], width - 1), Math.min(inner[1], height - 1), inner[2] || 1, inner[3] || 1];
}
