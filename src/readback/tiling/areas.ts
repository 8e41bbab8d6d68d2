import type { mat2d } from 'gl-matrix';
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
  type Draw,
  type Layer,
  type Plan,
  type Recipe,
  type Tap,
} from '../../core/index.js';

/** The pixels of each pass that a tile needs. */
export type Areas = ReadonlyMap<Recipe, Rect>;

/** A layer that says more of where it lies, as a scene's do. */
export interface PlacedLayer extends Layer {
  /** The pixels that it may change, if fewer than those of `at`. */
  readonly bounds?: Rect;
  /** The pixels in which nothing under it shows. */
  readonly hides?: Rect;
  /** For a vertex stage that is affine: from the pixels of the image to the `uv` that it gives them. */
  readonly toImage?: mat2d;
}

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

/** The part of a draw that falls in `area` of its pass, in the draw's own 0…1 coordinates, if that can be known. */
function visiblePart({ root, layer }: Draw, area: Rect): Rect | undefined {
  const { at, toImage } = latest(layer as PlacedLayer);
  // The margin is for the rounding of vertices.
  if (toImage) return mapRect(toImage, grow(confine(area, at), 1, 1));
  return root.stage.geometry ? undefined : partOf(confine(area, at), at);
}

/** The pixels of a tap's image that are read to draw `area` of the pass. */
export function neededBy({ read, transform, sampling, limit }: Tap, draw: Draw, area: Rect): Rect {
  const { size } = read.recipe;
  if (sampling.wrap === 'repeat') return wholeRect(size);
  const { reach = 0 } = latest(read);
  const part = visiblePart(draw, area);
  // A vertex stage may show any part of its input anywhere.
  const under = part ? mapRect(transform.map, part) : UNIT_RECT;
  const centres = limit ? union(under, confine(under, limit)) : under;
  return typeof reach === 'number' ? toPixels(centres, reach, size) : toPixels(reach(centres), 0, size);
}

/** Rounds outwards, with a pixel to spare for interpolation. Never empty, since reads clamp to the edge. */
function toPixels([x, y, w, h]: Rect, reach: number, [width, height]: Size): Rect {
  const margin = Math.min(reach, width + height) + 1;
  const outer = roundedOut([x * width, y * height, w * width, h * height], margin);
  const inner = confine(outer, [0, 0, width, height]);
  return [Math.min(inner[0], width - 1), Math.min(inner[1], height - 1), inner[2] || 1, inner[3] || 1];
}

/** The whole pixels that hold a rect, with `margin` to spare. */
export function roundedOut(rect: Rect, margin: number): Rect {
  const [x, y, width, height] = grow(rect, margin, margin);
  return between(Math.floor(x), Math.floor(y), Math.ceil(x + width), Math.ceil(y + height));
}
