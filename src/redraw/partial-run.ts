import { wholeRect, type Point, type Rect } from '../base/geometry.js';
import {
  paint,
  resultOf,
  Run,
  versionOf,
  viewportOf,
  type Composite,
  type DrawCall,
  type Framebuffer,
  type GpuResources,
  type Job,
  type Pass,
  type Patch,
  type Plan,
  type Recipe,
  type RenderTarget,
  type Stage,
  type TextureFormat,
} from '../core/index.js';
import { backingStoreOf } from './backing-store.js';
import type { Track } from './damage.js';
import { shownParts } from './occlusion.js';
import { readFor, readsAnywhere } from './reach.js';
import { intersection, MAX_RECTS, pixelsIn, pixelsOf, simplified, without, type Region } from './region.js';

/** A result that is to be kept is drawn whole if this share of it is wanted anyway. */
const NEARLY_ALL = 0.75;
/** Those that every GPU can copy from one texture to another. */
const COPYABLE: readonly TextureFormat[] = ['rgba8', 'rgba16f'];

/** What the readers of a pass ask of it. */
interface Demand {
  readonly wanted: Rect[];
  /** Some reader will want more of it than changes. */
  exposed?: boolean;
  /** It leads to a result that is kept with parts missing, which a pan may come back for. */
  revisited?: boolean;
}

/** How much of one pass is drawn. */
interface Work {
  readonly region: Region;
  /** The part of that for each draw. */
  readonly parts: readonly Region[];
  /** What is out of date afterwards. */
  readonly stale: Region;
  /** The framebuffer that has the rest already, until it is drawn into. */
  base?: Framebuffer;
  readonly hasBase: boolean;
  /** Whether the result goes to `gpu.unfinished`, to be the next base. */
  readonly holds: boolean;
}

/**
 * A run that draws, of each pass, only what its readers want and its last result lacks. Framebuffers, shaders and
 * viewports are those of a whole run, and only the scissor differs, so the pixels are the same.
 */
export class PartialRun extends Run {
  private readonly demands = new Map<Recipe, Demand>();
  private readonly works = new Map<Job, Work>();
  /** The roots that reach the canvas through a backing store. */
  private readonly backed = new Set<Recipe>();

  /** With no `tracks`, as for a capture, it knows of no earlier results and holds none. */
  constructor(
    gpu: GpuResources,
    plan: Plan,
    roots: readonly Recipe[],
    private readonly onCanvas: readonly Recipe[] = [],
    private readonly tracks?: WeakMap<Recipe, Track>,
  ) {
    super(gpu, plan, roots);
    for (const root of roots) this.demands.set(root, { wanted: [wholeRect(root.size)], exposed: true });
  }

  override show(root: Recipe, origin: Point): void {
    if (!this.backed.has(root)) return super.show(root, origin);
    const job = this.jobs.get(root)!;
    this.produce(job);
    backingStoreOf(root).show(this.gpu, resultOf(job).framebuffer, origin);
  }

  protected override enlist(job: Job): void {
    const { pass } = job;
    const { recipe } = pass;
    if (recipe.kind === 'stored') return;
    const whole = wholeRect(recipe.size);
    const demand = this.demandOn(recipe);
    const track = this.tracks?.get(recipe);
    const patches = !!track && this.patches(track);

    const held = track && this.takeUnfinished(recipe);
    const wanted = this.wantedOf(job, demand, !!held);
    const keeps = job.keep || (patches && (!!held || !!demand.exposed));
    const missing = held && keeps ? track.stale : [whole];
    const region = simplified(intersection(missing, wanted));
    const hasBase = !!held && pixelsIn(region) < pixelsOf(whole) && keeps;
    if (!hasBase) held?.release();

    let stale = without(missing, region);
    if (stale.length > 2 * MAX_RECTS) stale = without([whole], wanted);
    const holds = !!track && keeps && (hasBase || region.length > 0) && (patches || stale.length > 0);
    const parts = shownParts(pass, region, this.gpu.skippedLayers);
    this.works.set(job, { region, parts, stale, base: hasBase ? held : undefined, hasBase, holds });
    if (region.length) super.enlist(job);
    this.passDemandUp(pass, parts, patches, stale.length > 0 && (job.keep || !!demand.revisited));
    job.keep &&= !stale.length;
  }

  protected override formatFor(recipe: Stage | Composite): TextureFormat {
    return this.backed.has(recipe) ? 'rgba8' : super.formatFor(recipe);
  }

  protected override render(job: Job, format: TextureFormat): Patch {
    const work = this.works.get(job)!;
    const { base } = work;
    const { cache, device } = this.gpu;
    // A target or a history may still hold the last picture, which must stay as it is.
    const isOurs = base && (base.references === 1 || !work.region.length);
    const target = isOurs ? base : cache.acquire(job.pass.recipe.size, format);
    work.base = undefined;
    if (base && !isOurs) {
      device.copy(base.texture, target.texture, job.area);
      base.release();
    }
    return super.render(job, format, target);
  }

  protected override paint(job: Job, placement: RenderTarget): void {
    const { region, parts, hasBase } = this.works.get(job)!;
    const clipped = (call: DrawCall | undefined, index: number): DrawCall[] => {
      const part = parts[index]!;
      if (!call) return [];
      if (pixelsIn(part) === pixelsOf(call.viewport)) return [call];
      return part.map((rect) => ({ ...call, clip: viewportOf(rect, placement) }));
    };
    if (!region.length) return;
    super.paint(job, placement, (gpu, calls, background) =>
      paint(gpu, calls.flatMap(clipped), background, placement, region, hasBase),
    );
  }

  protected override settle(job: Job): void {
    const { recipe } = job.pass;
    const work = this.works.get(job);
    this.works.delete(job);
    work?.base?.release();
    if (work?.holds && job.result && !job.skipped) {
      this.gpu.unfinished.set(recipe, job.result.framebuffer.retain());
      this.tracks!.get(recipe)!.stale = work.stale;
    }
    if (work && job.skipped) this.redoAfterFailure(job.pass, work);
    super.settle(job);
  }

  private demandOn(recipe: Recipe): Demand {
    if (!this.demands.has(recipe)) this.demands.set(recipe, { wanted: [] });
    return this.demands.get(recipe)!;
  }

  /** Whether so little of the pass has changed that the rest is worth having. It starts the count again. */
  private patches(track: Track): boolean {
    const { pass, damage } = track;
    const { recipe } = pass;
    track.damage = [];
    if (this.onCanvas.includes(recipe)) {
      const fits = Math.max(...recipe.size) <= this.gpu.device.maxTextureSize;
      if (fits && backingStoreOf(recipe).suits(pass, damage)) this.backed.add(recipe);
      return this.backed.has(recipe);
    }
    const isStill = this.gpu.isClean(recipe) && !this.gpu.unfinished.has(recipe);
    return !isStill && pixelsIn(damage) <= pixelsOf(wholeRect(recipe.size)) / 2;
  }

  /** The pass's last result, if it can be drawn over or copied. The caller releases it. */
  private takeUnfinished(recipe: Recipe): Framebuffer | undefined {
    const held = this.gpu.unfinished.get(recipe);
    this.gpu.unfinished.delete(recipe);
    if (held && (held.references === 1 || COPYABLE.includes(held.texture.format))) return held;
    held?.release();
  }

  private wantedOf(job: Job, demand: Demand, hasPast: boolean): Region {
    const { recipe } = job.pass;
    const whole = wholeRect(recipe.size);
    const wanted = simplified(demand.wanted);
    const isNearlyAll = pixelsIn(wanted) >= NEARLY_ALL * pixelsOf(whole);
    job.keep ||= isNearlyAll && !!demand.revisited;
    // A capture can keep only whole results. It makes one once the same is asked for twice.
    const completes = this.tracks ? isNearlyAll && !hasPast : isNearlyAll || this.gpu.isClean(recipe);
    return job.keep && completes ? [whole] : wanted;
  }

  private passDemandUp(
    { draws }: Pass,
    parts: readonly Region[],
    patches: boolean,
    revisited: boolean,
  ): void {
    draws.forEach((draw, index) => {
      for (const tap of draw.taps) {
        if (tap.read.recipe.kind === 'stored') continue;
        const demand = this.demandOn(tap.read.recipe);
        for (const rect of parts[index]!) demand.wanted.push(readFor(tap, draw, rect));
        demand.exposed ||= !patches || readsAnywhere(tap, draw);
        demand.revisited ||= revisited;
      }
    });
  }

  /** A layer that fails leaves a hole where it was trusted to hide others, or its old pixels around the patch. */
  private redoAfterFailure(pass: Pass, { region, parts, hasBase }: Work): void {
    const now = shownParts(pass, region, this.gpu.skippedLayers);
    if (hasBase || now.some((part, index) => pixelsIn(part) !== pixelsIn(parts[index]!)))
      versionOf(pass.recipe).touch();
  }
}
