import {
  loadPreset,
  savePreset,
  Scene,
  TextSource,
  type GraphNode,
  type LoadedPreset,
  type Point,
  type Preset,
} from 'framepipe';
import { ref, shallowRef, triggerRef, watch } from 'vue';
import { showError } from '../../theme/notices.js';
import { closeAsset, kindOf, openAsset, titleOf, toggleClock, type Asset } from './assets.js';
import { isLost } from './context.js';
import { customFilter, isAnimated } from './custom-filter.js';
import { assetsOf, FILTERS } from './examples.js';
import { watchSizes } from './fitting.js';
import { History } from './history.js';
import { andAbove, feedsOf, glslOf, isPart, originOf } from './nodes.js';
import { RawClip } from './raw-clip.js';
import type { Adjustable, Settings } from './settings.js';
import type { AssetSpec, Sketch } from './sketch.js';
import { transport } from './transport.js';
import { wire } from './wiring.js';

/** The live graph that the playground edits. After each edit it is saved as a sketch. */
class Workbench {
  /** The sources, filters and scenes. Triggered whenever the wiring changes. */
  readonly cards = shallowRef<readonly GraphNode[]>([]);
  readonly shown = shallowRef<GraphNode>();
  readonly selected = shallowRef<GraphNode>();
  /** Goes up with every change, however small. */
  readonly revision = ref(0);
  readonly history = new History();
  readonly places = new WeakMap<GraphNode, Point>();
  private assets = new Map<string, Asset>();
  private readonly ids = new WeakMap<object, string>();
  private serial = 0;
  private loading: Promise<unknown> = Promise.resolve();
  private closings = 0;

  constructor() {
    watch(isLost, () => isLost.value || this.recover().catch(showError));
  }

  idOf(node: object): string {
    if (!this.ids.has(node)) this.ids.set(node, `card${++this.serial}`);
    return this.ids.get(node)!;
  }

  /** Lets a node that stands in for another keep its card. */
  succeed(old: GraphNode, node: GraphNode): void {
    this.ids.set(node, this.idOf(old));
    if (this.places.has(old)) this.places.set(node, this.places.get(old)!);
  }

  titleOf(node: GraphNode): string {
    const plain = (each: GraphNode): string => {
      const asset = this.assetOf(each);
      return asset ? titleOf(asset.spec) : each instanceof TextSource ? 'Text' : each.name;
    };
    const place = this.cards.value.filter((card) => plain(card) === plain(node)).indexOf(node);
    return place > 0 ? `${plain(node)} ${place + 1}` : plain(node);
  }

  assetOf(value: unknown): Asset | undefined {
    return [...this.assets.values()].find((asset) => (asset.node ?? asset.table) === value);
  }

  assetNamed(name: string): Asset | undefined {
    return this.assets.get(name);
  }

  /** The open assets that `node` is made from. */
  assetsAbove(node: GraphNode): Asset[] {
    return [...andAbove(node)].flatMap((each) => this.assetOf(each) ?? []);
  }

  /** Makes one step of undo from whatever `change` does. If it throws, the graph goes back to how it was. */
  edit(change: () => unknown, gesture?: string): void {
    const before = this.history.at(0)!;
    const refit = watchSizes(this.cards.value);
    try {
      change();
      this.add(...refit(this.cards.value));
      this.commit(gesture);
    } catch (error) {
      this.build(before);
      throw error;
    } finally {
      this.settle();
    }
  }

  /** Opens assets and then makes an edit with them. Those that it leaves unused are closed. */
  async editWith(specs: readonly AssetSpec[], change: (...assets: Asset[]) => void): Promise<void> {
    this.editWithOpen(await this.open(specs), change);
  }

  editWithOpen(assets: readonly Asset[], change: (...assets: Asset[]) => void): void {
    if (!this.shown.value) return assets.forEach(closeAsset);
    for (const asset of assets)
      if (![...this.assets.values()].includes(asset)) this.assets.set(this.freeAssetName(), asset);
    this.edit(() => change(...assets));
  }

  /** Changes parameters. It leaves the editor alone, so a drag costs no more than its draws. */
  set(owner: Adjustable, changes: Settings): void {
    const refit = watchSizes(this.cards.value);
    owner.set(changes as never);
    const added = refit(this.cards.value);
    if (added.length) this.add(...added);
    this.commit(`${this.idOf(owner)} ${Object.keys(changes).join()}`);
  }

  add(...nodes: GraphNode[]): void {
    this.cards.value = [...new Set([...this.cards.value, ...nodes])];
  }

  /** A source stays open until the edit is over, in case that fails. */
  drop(node: GraphNode): void {
    this.cards.value = this.cards.value.filter((card) => card !== node);
    for (const card of this.cards.value) if (feedsOf(card).includes(node)) node.removeTarget(card);
    if (isPart(node)) node.dispose();
  }

  /** Adds a preset's filters, unconnected to any but `assets`. */
  addPreset(preset: Preset, assets: ReadonlyMap<string, Pick<Asset, 'node' | 'table'>>): LoadedPreset {
    const loaded = loadPreset(preset, { filters: [...FILTERS.values()], assets: valuesOf(assets) });
    this.add(...andAbove(loaded.output), ...loaded.nodes);
    return loaded;
  }

  /** Replaces the graph, as one more step. If the sketch is refused, the graph stays. */
  load(sketch: Sketch): Promise<void> {
    return this.inTurn(async () => {
      if (!(await this.restore(sketch))) return;
      this.selected.value = this.shown.value;
      this.commit();
    });
  }

  /** Undoes with −1 and redoes with 1. 0 reopens the graph after `close`. */
  travel(offset: number): Promise<void> {
    return this.inTurn(async () => {
      const sketch = this.history.at(offset);
      if (!sketch || !(await this.restore(sketch))) return;
      // An edit may have been made while its files were opening. It is then the step before.
      if (this.history.at(offset) === sketch) this.history.move(offset);
      else this.commit();
    });
  }

  /** Frees the graph and its sources, and keeps the history. */
  close(): void {
    this.closings++;
    for (const card of this.cards.value) card.dispose();
    this.assets.forEach(closeAsset);
    this.assets.clear();
    this.cards.value = [];
    this.shown.value = this.selected.value = undefined;
    transport.follow([], []);
  }

  private inTurn(job: () => Promise<void>): Promise<void> {
    const done = this.loading.then(job);
    this.loading = done.catch(() => {});
    return done;
  }

  /** False if the playground was closed meanwhile. */
  private async restore(sketch: Sketch): Promise<boolean> {
    const { closings } = this;
    const opened = await this.open(Object.values(sketch.assets));
    if (closings !== this.closings) {
      opened.forEach(closeAsset);
      return false;
    }
    const before = this.assets;
    this.assets = new Map(Object.keys(sketch.assets).map((name, index) => [name, opened[index]!]));
    let unused = [...before.values()];
    try {
      this.build(sketch);
    } catch (error) {
      [this.assets, unused] = [before, opened];
      throw error;
    } finally {
      unused.filter((asset) => ![...this.assets.values()].includes(asset)).forEach(closeAsset);
      this.settle();
    }
    return true;
  }

  /** Reuses those that are open. If one fails, none of the others is left open. */
  private async open(specs: readonly AssetSpec[]): Promise<Asset[]> {
    const spare = new Set(this.assets.values());
    const results = await Promise.allSettled(
      specs.map((spec) => {
        const isSame = (other: AssetSpec): boolean =>
          'file' in spec ? other === spec : JSON.stringify(other) === JSON.stringify(spec);
        const known = [...spare].find((asset) => isSame(asset.spec));
        return known && spare.delete(known) ? Promise.resolve(known) : openAsset(spec);
      }),
    );
    const assets = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    const failure = results.find((result) => result.status === 'rejected');
    if (!failure) return assets;
    assets.filter((asset) => ![...this.assets.values()].includes(asset)).forEach(closeAsset);
    throw failure.reason;
  }

  private build({ preset, shaders, places }: Sketch): void {
    const custom = Object.entries(shaders).map(([name, glsl]) => customFilter(name, glsl));
    const filters = [...FILTERS.values(), ...custom];
    const assets = valuesOf(this.assets);
    const { output, outputs, parts } = loadPreset(preset, { filters, kinds: [Scene, TextSource], assets });
    const old = this.cards.value;
    const reached = [...outputs, ...(parts as GraphNode[])].flatMap((node) => [...andAbove(node)]);
    const cards = [...new Set([...outputs.slice(1), ...reached])];
    const twinOf = (card: GraphNode | undefined): GraphNode | undefined =>
      cards.find((other, index) => other === card || (old[index] === card && other.name === card?.name));
    for (const card of old.filter(isPart)) {
      if (isPart(twinOf(card))) this.succeed(card, twinOf(card)!);
      card.dispose();
    }
    cards.forEach((card, index) =>
      places[index] ? this.places.set(card, places[index]) : this.places.delete(card),
    );
    this.selected.value = twinOf(this.selected.value);
    this.cards.value = cards;
    this.shown.value = output;
  }

  private commit(gesture?: string): void {
    this.history.push(this.sketch(), gesture);
    this.revision.value++;
  }

  private sketch(): Sketch {
    const cards = this.cards.value;
    const preset = savePreset([this.shown.value!, ...cards], { assets: valuesOf(this.assets) });
    const custom = cards.filter((card) => glslOf(card) !== undefined);
    return {
      preset,
      assets: Object.fromEntries(assetsOf(preset).map((name) => [name, this.assets.get(name)!.spec])),
      shaders: Object.fromEntries(custom.map((card) => [card.name, glslOf(card)!])),
      places: cards.map((card) => this.places.get(card) ?? null),
    };
  }

  /** Closes what the graph no longer uses, which frees a camera, and tells the page. */
  private settle(): void {
    const used = this.shown.value ? this.sketch().assets : {};
    for (const [name, asset] of this.assets) {
      if (!Object.hasOwn(used, name) && this.assets.delete(name)) closeAsset(asset);
    }
    this.fitClocks();
    if (!this.cards.value.includes(this.selected.value!)) this.selected.value = this.shown.value;
    transport.follow([...this.assets.values()], this.cards.value, this.shown.value);
    triggerRef(this.cards);
    this.revision.value++;
  }

  /** A picture has a clock for as long as an animated shader would otherwise stand still on it. */
  private fitClocks(): void {
    const isPicture = ({ spec }: Asset): boolean => kindOf(spec) === 'picture';
    const wanted = this.cards.value
      .filter((card) => isAnimated(glslOf(card) ?? '') && this.assetsAbove(card).every(isPicture))
      .map(originOf);
    for (const [name, asset] of this.assets) {
      if (!isPicture(asset) || wanted.includes(asset.node!) === !!asset.timed) continue;
      const next = toggleClock(asset);
      this.assets.set(name, next);
      this.replaceSource(asset.node!, next.node!);
      asset.timed?.clock.dispose();
    }
  }

  private replaceSource(old: GraphNode, node: GraphNode): void {
    for (const card of this.cards.value)
      feedsOf(card).forEach((feed, input) => feed === old && wire(node, card, input));
    if (this.places.has(old)) this.places.set(node, this.places.get(old)!);
    this.cards.value = this.cards.value.map((card) => (card === old ? node : card));
    for (const pointer of [this.shown, this.selected]) if (pointer.value === old) pointer.value = node;
  }

  /** All else comes back from a lost context by itself, but pushed frames have to be pushed again. */
  private async recover(): Promise<void> {
    for (const { clip } of this.assets.values()) if (clip instanceof RawClip) await clip.seek(clip.time);
    this.revision.value++;
  }

  private freeAssetName(): string {
    const name = `source${++this.serial}`;
    return this.assets.has(name) ? this.freeAssetName() : name;
  }
}

function valuesOf(assets: ReadonlyMap<string, Pick<Asset, 'node' | 'table'>>): Record<string, unknown> {
  return Object.fromEntries([...assets].map(([name, { node, table }]) => [name, node ?? table]));
}

/** One for the whole visit, so that the graph is still there after a look at the manual. */
export const bench = new Workbench();
