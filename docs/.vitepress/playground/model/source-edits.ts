// Where a new source goes. Each is called within an edit.
import type { GraphNode } from 'framepipe';
import { normalBlend } from 'framepipe/filters';
import { kindOf, type Asset } from './assets.js';
import { appendFilter, handOver, insertAfter, takeOff } from './edits.js';
import { chainOf, feedsOf, gapAbove, isBlend, isOverlay, originOf } from './nodes.js';
import type { SampleId } from './samples.js';
import { wire } from './wiring.js';
import { bench } from './workbench.js';

/** Leaves it loose, for the user to connect. */
export function addSource({ node }: Asset): void {
  bench.add(node!);
  bench.selected.value = node;
}

export function replaceSource(old: GraphNode, asset: Asset): void {
  if (old !== asset.node) {
    handOver(old, asset.node!);
    bench.drop(old);
  }
  addSource(asset);
}

/**
 * It feeds an input that is waiting. Otherwise a gift takes the place of the gift on show, or goes on top, and anything
 * else becomes the main picture.
 */
export function useSource(asset: Asset): void {
  bench.add(asset.node!);
  const gap = gapAbove(bench.shown.value!);
  if (gap) wire(asset.node, ...gap);
  else if (kindOf(asset.spec) === 'gift') useAsGift(asset);
  else useAsPicture(asset);
  bench.selected.value = asset.node;
}

function useAsGift(asset: Asset): void {
  const rival = bench.assetsAbove(bench.shown.value!).find(({ spec }) => kindOf(spec) === 'gift');
  if (rival) return replaceSource(rival.node!, asset);
  const blend = normalBlend();
  appendFilter(blend);
  asset.node!.pipe(blend, 1);
}

function useAsPicture(asset: Asset): void {
  const shown = bench.shown.value!;
  const origin = originOf(shown);
  if (isOverlay(origin))
    return void insertAfter(shown, () => shown.pipe(asset.node!.pipe(normalBlend(), 0), 1));
  // The star that the playground opens with belongs to its lake.
  const tops = isSample(origin, 'lake') ? chainOf(shown).filter(isBlend) : [];
  const star = tops.map((blend) => feedsOf(blend)[1]).find((top) => isSample(top, 'star'));
  if (star) takeOff(star);
  replaceSource(origin, asset);
}

function isSample(node: GraphNode | undefined, id: SampleId): boolean {
  const spec = node && bench.assetOf(node)?.spec;
  return spec?.kind === 'sample' && spec.id === id;
}

/** The same file, read another way. A gift that turns out to be a movie comes off the top, and is the main picture. */
export function reread(old: GraphNode, asset: Asset): void {
  if (isOverlay(old) && !isOverlay(asset.node) && takeOff(old)) useSource(asset);
  else replaceSource(old, asset);
}
