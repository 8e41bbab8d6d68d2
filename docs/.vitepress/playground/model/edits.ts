// What the user can do to the graph. Each is one step of undo.
import { Scene, type GraphNode, type Point } from 'framepipe';
import type { Asset } from './assets.js';
import { assetsOf, exampleOf } from './examples.js';
import { SAMPLES, type SampleId } from './samples.js';
import { sample } from './sketch.js';
import { feedsOf, isBlend, isOverlay, type Input } from './nodes.js';
import { sceneOn, setLayer, textFor } from './scenes.js';
import { wire } from './wiring.js';
import { bench } from './workbench.js';

/** Where a new filter goes, beside the selected card. */
export type Placement = 'after' | 'instead' | 'branch';

function readersOf(node: GraphNode): Input[] {
  return bench.cards.value.flatMap((card) =>
    feedsOf(card).flatMap((feed, input) => (feed === node ? [[card, input] as const] : [])),
  );
}

/** Gives `heir` the readers of `node`, and the output if `node` had it. */
export function handOver(node: GraphNode, heir: GraphNode, readers = readersOf(node)): void {
  for (const [reader, input] of readers) wire(heir, reader, input);
  if (bench.shown.value === node) bench.shown.value = heir;
}

/** Puts what `make` builds on `node` between that and its readers. */
export function insertAfter<Made extends GraphNode>(node: GraphNode, make: () => Made): Made {
  const readers = readersOf(node);
  const made = make();
  bench.add(made);
  handOver(node, made, readers);
  return (bench.selected.value = made);
}

/** The picture that a new filter would be given. */
export function feedFor(placement: Placement): GraphNode | undefined {
  const anchor = bench.selected.value;
  return (anchor && placement === 'instead' && feedsOf(anchor)[0]) || anchor;
}

export async function addFilter(name: string, placement: Placement): Promise<void> {
  const others = placement === 'instead' ? feedsOf(bench.selected.value!).slice(1) : [];
  const kept = new Map<string, Partial<Asset>>();
  const names = others.map((node, index) => {
    if (!node || isExampleFeed(node)) return;
    kept.set(`kept${index}`, { node });
    return `kept${index}`;
  });
  const preset = exampleOf(name, [undefined, ...names]);
  const extras = assetsOf(preset).filter((asset) => asset !== 'input' && !kept.has(asset)) as SampleId[];
  await bench.editWith(extras.map(sample), (...opened) => {
    const [anchor, feed] = [bench.selected.value!, feedFor(placement)!];
    const assets = new Map([...kept, ...extras.map((id, index) => [id, opened[index]!] as const)]);
    const make = (): GraphNode => bench.addPreset(preset, assets.set('input', { node: feed })).output;
    if (placement === 'branch') return void (bench.selected.value = bench.shown.value = make());
    insertAfter(anchor, make);
    if (feed !== anchor) dropWithFeeds(anchor);
  });
}

/** Whether it is a picture that came with a filter, and that the user cannot have chosen. */
function isExampleFeed(node: GraphNode): boolean {
  const spec = bench.assetOf(node)?.spec;
  return spec?.kind === 'sample' && !!SAMPLES[spec.id].unlisted;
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

export function addScene(): void {
  const anchor = bench.selected.value!;
  bench.edit(() => insertAfter(anchor, () => sceneOn(anchor)));
}

/** As a layer of the selected scene or the one on show. Failing those, a scene is made of the picture on show. */
export function addText(): void {
  bench.edit(() => {
    const shown = bench.shown.value!;
    const scene =
      [bench.selected.value, shown].find((node) => node instanceof Scene) ??
      insertAfter(shown, () => sceneOn(shown));
    const text = textFor(scene);
    bench.add(text);
    setLayer(scene, scene.layers.length, text);
    bench.selected.value = text;
  });
}

export function remove(node: GraphNode): void {
  if (bench.cards.value.length === 1)
    throw new Error('This is the last node. Add another before you remove it.');
  bench.edit(() => (isOverlay(node) && takeOff(node)) || bypass(node));
}

/** Drops a node. Its first input takes its place. */
function bypass(node: GraphNode): void {
  const [heir] = feedsOf(node);
  if (heir) handOver(node, heir);
  bench.selected.value = heir;
  bench.drop(node);
  if (bench.shown.value === node) bench.shown.value = bench.cards.value.at(-1);
}

/**
 * Drops a source that lies over a picture, with its own filters and the blend or the layer that put it there. False,
 * and nothing changes, if it lies over nothing or is used for more.
 */
export function takeOff(source: GraphNode): boolean {
  const chain = [source];
  for (;;) {
    const [first, ...more] = readersOf(chain.at(-1)!);
    if (!first || more.length || chain.includes(bench.shown.value!)) return false;
    const [reader, input] = first;
    if (reader instanceof Scene) break;
    if (isBlend(reader) && input === 1 && feedsOf(reader)[0]) {
      bypass(reader);
      break;
    }
    if (feedsOf(reader).length > 1) return false;
    chain.push(reader);
  }
  for (const node of chain.reverse()) bench.drop(node);
  return true;
}

export function connect(source: GraphNode | undefined, reader: GraphNode, input: number): void {
  bench.edit(() => wire(source, reader, input));
}

export function show(node: GraphNode): void {
  bench.edit(() => (bench.shown.value = node));
}

/** Moves with one `gesture` make one step. */
export function move(node: GraphNode, [x, y]: Point, gesture?: string): void {
  bench.edit(() => bench.places.set(node, [Math.round(x), Math.round(y)]), gesture);
}

export function tidy(): void {
  bench.edit(() => bench.cards.value.forEach((card) => bench.places.delete(card)));
}
