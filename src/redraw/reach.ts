// Areas pass through a read both ways: up to what a draw needs, and down to what a change spoils.
import { mat2d } from 'gl-matrix';
import { between, confine, grow, toUv, union, UNIT_RECT, wholeRect, type Rect } from '../base/geometry.js';
import { latest, mapRect, type Draw, type Tap } from '../core/index.js';
import { neededBy, roundedOut, type PlacedLayer } from '../readback/tiling/areas.js';
import { edgesOf, overlaps, pixelsOf } from './region.js';

/** In pixels. A search looks no closer. */
const SMALLEST_CELL = 16;
/** In an image's 0…1 coordinates: beyond any window. */
const FAR = 1e6;

/** Whether any pixel of a draw may depend on any pixel of a tap's image. */
export function readsAnywhere({ read, sampling }: Tap, { root, layer }: Draw): boolean {
  const { recipe } = read;
  const isMipmapped = recipe.kind !== 'stored' && recipe.format === 'rgba8mip';
  const isUnmapped = !!root.stage.geometry && !(layer as PlacedLayer).toImage;
  return isMipmapped || isUnmapped || sampling.wrap === 'repeat' || latest(read).reach === Infinity;
}

/** The pixels of a tap's image that are read to draw `area`, and its neighbours, which derivatives look at. */
export function readFor(tap: Tap, draw: Draw, area: Rect): Rect {
  const whole = wholeRect(tap.read.recipe.size);
  const needed = readsAnywhere(tap, draw) ? whole : neededBy(tap, draw, grow(area, 1, 1));
  return needed.every(Number.isFinite) ? needed : whole;
}

/** The pixels within `bounds` of a draw that may differ once `changed` of a tap's image does. It may be empty. */
export function spoiltBy(tap: Tap, draw: Draw, changed: Rect, bounds: Rect): Rect {
  const { size } = tap.read.recipe;
  if (pixelsOf(changed) === size[0] * size[1] || readsAnywhere(tap, draw)) return bounds;
  const { reach = 0 } = latest(tap.read);
  if (typeof reach !== 'number' || draw.root.stage.geometry) return search(tap, draw, changed, bounds);
  const toDraw = mat2d.invert([0, 0, 0, 0, 0, 0], tap.transform.map);
  if (!toDraw) return bounds;
  const reached = toUv(grow(changed, reach + 1, reach + 1), size);
  const [u, v, width, height] = mapRect(toDraw, smeared(reached, tap.limit ?? UNIT_RECT));
  const [x, y, across, down] = latest(draw.layer).at;
  return confine(roundedOut([x + u * across, y + v * down, width * across, height * down], 1), bounds);
}

/** Reads clamp to `limit` and to the texture, so a change at such an edge shows everywhere beyond it. */
function smeared(rect: Rect, limit: Rect): Rect {
  const [left, top, right, bottom] = edgesOf(rect);
  const edges = edgesOf(confine(limit, UNIT_RECT));
  return between(
    left > edges[0] ? left : -FAR,
    top > edges[1] ? top : -FAR,
    right < edges[2] ? right : FAR,
    bottom < edges[3] ? bottom : FAR,
  );
}

/** A reach that is a function goes only upwards, so this halves the draw until it finds the cells that read the change. */
function search(tap: Tap, draw: Draw, changed: Rect, bounds: Rect): Rect {
  const smallest = Math.max(SMALLEST_CELL, changed[2] / 4, changed[3] / 4);
  let found: Rect | undefined;
  const cells = [bounds];
  for (let cell; (cell = cells.pop());) {
    if (found && pixelsOf(confine(cell, found)) === pixelsOf(cell)) continue;
    if (!overlaps(readFor(tap, draw, cell), changed)) continue;
    if (Math.max(cell[2], cell[3]) > smallest) cells.push(...halvesOf(cell));
    else found = union(found ?? cell, cell);
  }
  return found ?? [0, 0, 0, 0];
}

function halvesOf(cell: Rect): [Rect, Rect] {
  const [left, top, right, bottom] = edgesOf(cell);
  const [x, y] = [(left + right) >> 1, (top + bottom) >> 1];
  return cell[2] > cell[3]
    ? [between(left, top, x, bottom), between(x, top, right, bottom)]
    : [between(left, top, right, y), between(left, y, right, bottom)];
}
