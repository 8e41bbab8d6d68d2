import { confine, isEmpty, wholeRect, type Rect, type Size } from '../base/geometry.js';
import { latest, type Layer } from '../core/index.js';
import { around, overlaps } from '../redraw/region.js';
import { farToNear } from './depth-order.js';
import type { SceneDraw } from './layer-stage.js';

/** Only so many of the frontmost opaque layers are tried as cover, which keeps the time linear. */
const MAX_COVERS = 64;

export interface Arrangement {
  /** In the order in which they are drawn. */
  readonly draws: readonly SceneDraw[];
  /** Whether opaque layers hide all of the background. */
  readonly covered: boolean;
}

/**
 * Orders the draws of some layers, given from back to front, and does occlusion culling. A draw that has `failed` is
 * tried again, but hides nothing.
 */
export function arrange(
  layers: readonly (readonly SceneDraw[])[],
  size: Size,
  failed: WeakSet<Layer>,
): Arrangement {
  const covers: Rect[] = [];
  const draws = withDepthSorted(layers)
    .reverse()
    .filter((draw) => {
      const { bounds, hides } = latest(draw);
      if (isCovered(confine(bounds, wholeRect(size)), covers)) return false;
      if (hides && !isEmpty(hides) && !failed.has(draw) && covers.length < MAX_COVERS) covers.push(hides);
      return true;
    });
  return { draws: draws.reverse(), covered: isCovered(wholeRect(size), covers) };
}

/** The layers in depth are drawn together, in the place of the first: solid ones, then the rest from far to near. */
function withDepthSorted(layers: readonly (readonly SceneDraw[])[]): SceneDraw[] {
  const solid = layers.filter(([draw]) => draw?.depth === 'write');
  const translucent = layers.filter(([draw]) => draw?.depth === 'test');
  const flat = layers.filter(([draw]) => !draw?.depth);
  const first = layers.findIndex(([draw]) => draw?.depth);
  flat.splice(first, 0, ...solid, ...farToNear(translucent, ([draw]) => latest(draw!).hull!));
  return flat.flat();
}

/** Cuts the first cover that overlaps `rect` out of it, and asks the later ones about what is left. */
function isCovered(rect: Rect, covers: readonly Rect[], from = 0): boolean {
  if (isEmpty(rect)) return true;
  for (let index = from; index < covers.length; index++) {
    const cover = covers[index]!;
    if (overlaps(cover, rect)) return around(rect, cover).every((rest) => isCovered(rest, covers, index + 1));
  }
  return false;
}
