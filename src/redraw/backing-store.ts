import { wholeRect, type Point } from '../base/geometry.js';
import {
  drawn,
  plan,
  Run,
  stagesOf,
  stored,
  versionOf,
  type Draw,
  type Framebuffer,
  type GpuResources,
  type Pass,
  type Plan,
  type Recipe,
} from '../core/index.js';
import { boundsOf } from './damage.js';
import { pixelsIn, pixelsOf, type Region } from './region.js';

/** In copies of the canvas. The store costs one, and on a tile GPU a load and a store of itself besides. */
const LEAST_SAVING = 2;
const MAX_PATIENCE = 64;

const stores = new WeakMap<Recipe, BackingStore>();

export function backingStoreOf(root: Recipe): BackingStore {
  if (!stores.has(root)) stores.set(root, new BackingStore(root));
  return stores.get(root)!;
}

/**
 * A canvas keeps nothing from one frame to the next. So a dear picture that changes little is patched in a framebuffer
 * and copied from there. Filling that costs a copy, so each time that it was filled in vain, the wait doubles.
 */
class BackingStore {
  private changedAt = 0;
  private smallChanges = 0;
  private patience = 1;
  private framesUsed = 0;
  private picture?: Framebuffer;
  private readonly root: Recipe;
  private copy?: Plan;

  constructor({ size }: Recipe) {
    const provider = { fetch: () => this.picture!.retain() };
    this.root = drawn(stored({ name: 'backing store', size, content: 'premultiplied', provider }));
  }

  /** Call once for each frame: whether this one goes through the store. */
  suits(pass: Pass, damage: Region): boolean {
    const { changedAt } = versionOf(pass.recipe);
    // It is drawn again only for another viewport's sake, which says nothing of its own next frame.
    if (changedAt === this.changedAt) return this.framesUsed > 0;
    this.changedAt = changedAt;
    const unchanged = 1 - pixelsIn(damage) / pixelsOf(wholeRect(pass.recipe.size));
    this.smallChanges =
      unchanged > 0.5 && unchanged * costOf(pass) > LEAST_SAVING ? this.smallChanges + 1 : 0;
    const suits = this.smallChanges >= this.patience;
    if (!suits && this.framesUsed)
      this.patience = this.framesUsed > 1 ? 1 : Math.min(2 * this.patience, MAX_PATIENCE);
    this.framesUsed = suits ? this.framesUsed + 1 : 0;
    return suits;
  }

  show(gpu: GpuResources, picture: Framebuffer, origin: Point): void {
    const { root } = this;
    const run = new Run(gpu, (this.copy ??= plan([root], { fuse: true, float: false })), [root]);
    this.picture = picture;
    run.execute(() => run.show(root, origin));
  }
}

/** Roughly, in copies of the image. */
function costOf(pass: Pass): number {
  const total = pass.draws.reduce((sum, draw) => sum + weightOf(draw) * pixelsOf(boundsOf(draw, pass)), 0);
  return total / pixelsOf(wholeRect(pass.recipe.size));
}

function weightOf({ root, taps, layer }: Draw): number {
  const reads = taps.reduce((sum, { read }) => sum + (read.reach === undefined ? 0.5 : 2), 0);
  return (layer.blend ? 1 : 0.5) + reads + stagesOf(root).filter(({ glsl }) => glsl).length / 4;
}
