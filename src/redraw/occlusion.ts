import { confine, type Rect } from '../base/geometry.js';
import { latest, type Layer, type Pass } from '../core/index.js';
import type { PlacedLayer } from '../readback/tiling/areas.js';
import { boundsOf } from './damage.js';
import { around, MAX_RECTS, PIXELS_A_DRAW, pixelsOf, within, type Region } from './region.js';

/** Drawing round a cover takes up to four calls, so a smaller one is drawn under. */
const SMALLEST_COVER = 4 * PIXELS_A_DRAW;
/** Only so many of the frontmost are tried, which keeps the time linear. */
const MAX_COVERS = 16;

/** For each draw of a pass, the part of `region` in which it shows. A layer that has `failed` hides nothing. */
export function shownParts(pass: Pass, region: Region, failed: WeakSet<Layer>): Region[] {
  const covers: Rect[] = [];
  const parts = [...pass.draws].reverse().map((draw) => {
    const shown = covers.reduce(drawnAround, within(region, boundsOf(draw, pass)));
    const { hides } = latest(draw.layer as PlacedLayer);
    const isCover = hides && hides[2] > 0 && pixelsOf(hides) >= SMALLEST_COVER && !failed.has(draw.layer);
    if (isCover && covers.length < MAX_COVERS) covers.push(hides);
    return shown;
  });
  return parts.reverse();
}

function drawnAround(region: Region, cover: Rect): Region {
  if (region.length > MAX_RECTS) return region;
  return region.flatMap((rect) => {
    const hidden = pixelsOf(confine(cover, rect));
    const isWorthwhile = hidden >= Math.max(SMALLEST_COVER, pixelsOf(rect) / 16);
    return isWorthwhile || hidden === pixelsOf(rect) ? around(rect, cover) : [rect];
  });
}
