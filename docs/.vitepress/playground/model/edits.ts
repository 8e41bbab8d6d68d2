// What the user can do to the graph. Each is one step of undo.
import { inspectNode, type GraphNode, type Point } from 'framepipe';
import { normalBlend, pad } from 'framepipe/filters';
import { kindOf, type Asset } from './assets.js';
import { assetsOf, exampleOf } from './examples.js';
import type { SampleId } from './samples.js';
import { sample } from './sketch.js';
import { feedsOf, isFilter, originOf } from './nodes.js';
import { bench } from './workbench.js';

/** Where a new filter goes, beside the selected card. */
export type Placement = 'after' | 'instead' | 'branch';

type Reader = readonly [filter: GraphNode, input: number];

function readersOf(node: GraphNode): Reader[] {
  return bench.cards.value.flatMap((card) =>
    feedsOf(card).flatMap((feed, input) => (feed === node ? [[card, input] as const] : [])),
  );
}

/** Gives `heir` the readers of `node`, and the output if `node` had it. */
export function handOver(node: GraphNode, heir: GraphNode, readers = readersOf(node)): void {
  for (const [reader, input] of readers) heir.pipe(reader, input);
  if (bench.shown.value === node) bench.shown.value = heir;
}

/** Puts what `make` builds on `node` between that and its readers. */
export function insertAfter(node: GraphNode, make: () => GraphNode): void {
  const readers = readersOf(node);
  const made = make();
  bench.add(made);
  handOver(node, made, readers);
  bench.selected.value = made;
}

/** The picture that a new filter would be given. */
export function feedFor(placement: Placement): GraphNode | undefined {
  const anchor = bench.selected.value;
  return (anchor && placement === 'instead' && feedsOf(anchor)[0]) || anchor;
}

export async function addFilter(name: string, placement: Placement): Promise<void> {
  const preset = exampleOf(name);
  const extras = assetsOf(preset).filter((asset) => asset !== 'input') as SampleId[];
  await bench.editWith(extras.map(sample), (...opened) => {
    const [anchor, feed] = [bench.selected.value!, feedFor(placement)!];
    const assets = new Map<string, Partial<Asset>>(extras.map((id, index) => [id, opened[index]!]));
    const make = (): GraphNode => bench.addPreset(preset, assets.set('input', { node: feed })).output;
    if (placement === 'branch') return void (bench.selected.value = bench.shown.value = make());
    insertAfter(anchor, make);
    if (feed !== anchor) dropWithFeeds(anchor);
  });
}

/** Drops a filter, and the sample pictures that came with it. */
export function dropWithFeeds(node: GraphNode): void {
  const feeds = new Set(feedsOf(node));
  bench.drop(node);
  for (const feed of feeds) {
    const isSpare = feed && feed !== bench.shown.value && !readersOf(feed).length;
    if (isSpare && bench.assetOf(feed)?.spec.kind === 'sample' && !bench.assetOf(feed)?.clip)
      bench.drop(feed);
  }
}

export function appendFilter(filter: GraphNode): void {
  insertAfter(bench.shown.value!, () => bench.shown.value!.pipe(filter, 0));
}

/** The filter's first input takes its place. */
export function remove(node: GraphNode): void {
  const other = [...bench.cards.value].reverse().find((card) => card !== node);
  if (!other) throw new Error('This is the last node. Add another before you remove it.');
  bench.edit(() => {
    const [heir] = feedsOf(node);
    if (heir) handOver(node, heir);
    else if (bench.shown.value === node) bench.shown.value = other;
    bench.selected.value = heir;
    bench.drop(node);
  });
}

export function connect(source: GraphNode | undefined, filter: GraphNode, input: number): void {
  bench.edit(() => {
    if (source) return void source.pipe(filter, input);
    const feeds = feedsOf(filter);
    // Removing a target frees every input that the source fed.
    feeds[input]?.removeTarget(filter);
    feeds.forEach((feed, index) => index === input || feed?.pipe(filter, index));
  });
}

export function show(node: GraphNode): void {
  bench.edit(() => (bench.shown.value = node));
}

export function move(node: GraphNode, place: Point): void {
  bench.edit(() => bench.places.set(node, place));
}

export function tidy(): void {
  bench.edit(() => bench.cards.value.forEach((card) => bench.places.delete(card)));
}

export function addSource({ node }: Asset): void {
  bench.add(node!);
  bench.selected.value = node;
}

const isGift = (node: GraphNode | undefined): boolean => {
  const asset = node && bench.assetOf(node);
  return !!asset && kindOf(asset.spec) === 'gift';
};

/** A gift takes the place of the gift on show, or goes on top. Anything else becomes the main picture. */
export function useSource(asset: Asset, old = rivalOf(asset)): void {
  const node = asset.node!;
  if (old === node) return void (bench.selected.value = node);
  bench.add(node);
  if (old && feedsOf(old).length) node.pipe(old, 0);
  else if (old) {
    handOver(old, node);
    bench.drop(old);
  } else {
    const blend = normalBlend();
    appendFilter(blend);
    node.pipe(blend, 1);
  }
  fitGifts();
  bench.selected.value = node;
}

function rivalOf({ node }: Asset): GraphNode | undefined {
  const shown = bench.shown.value!;
  return isGift(node) ? bench.assetsAbove(shown).find((asset) => isGift(asset.node))?.node : originOf(shown);
}

/** A blend stretches its top input, so each gift is padded to the shape of what lies under it. */
function fitGifts(): void {
  for (const blend of bench.cards.value.filter((card) => card.name === 'normalBlend')) {
    const [base, top] = feedsOf(blend);
    const margins = isFilter(top) && top.name === 'pad' ? top : undefined;
    const gift = margins ? feedsOf(margins)[0] : top;
    const [under, own] = [base, gift].map((node) => node && inspectNode(node).size);
    if (!under || !own || !isGift(gift)) continue;
    const scale = Math.max(own[0] / under[0], own[1] / under[1]);
    const [x, y] = under.map((side, axis) => Math.min(4096, Math.round((side * scale - own[axis]!) / 2)));
    const params = { left: x, right: x, top: y, bottom: y };
    if (margins) margins.set(params);
    else if (x || y) bench.add(gift!.pipe(pad(params)).addTarget(blend, 1));
  }
}
