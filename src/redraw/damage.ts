import { confine, wholeRect, type Rect } from '../base/geometry.js';
import {
  latest,
  pairwise,
  stagesOf,
  tick,
  versionOf,
  type Draw,
  type Pass,
  type Plan,
  type Recipe,
  type Stage,
} from '../core/index.js';
import type { PlacedLayer } from '../readback/tiling/areas.js';
import { markedSince } from './marks.js';
import { spoiltBy } from './reach.js';
import { MAX_RECTS, pixelsIn, simplified, within, without, type Region } from './region.js';

/** What is remembered of a pass from one flush to the next. */
export interface Track {
  pass: Pass;
  lookedAt: number;
  /** What changed between that look and the one before. */
  recent: Region;
  /** What has changed since the pass was last wanted. */
  damage: Region;
  /** What is out of date in the pass's framebuffer in `gpu.unfinished`, if it has one. */
  stale: Region;
  /** Where each draw lay at the last look. */
  bounds?: readonly Rect[];
}

/** The pixels of its pass that a draw may change. */
export function boundsOf({ layer }: Draw, { recipe }: Pass): Rect {
  const { at, bounds = at } = latest(layer as PlacedLayer);
  return confine(bounds, wholeRect(recipe.size));
}

/** Follows which pixels of each pass of a context's plan change. */
export class DamageTracker {
  /** Weak, since a recipe leads to nodes that may be disposed. */
  readonly tracks = new WeakMap<Recipe, Track>();
  private since = 0;

  /** Takes in all that has changed since the last call. Versions must have been propagated. */
  look(plan: Plan): void {
    const now = tick();
    for (const pass of [...plan.passes.values()].reverse()) {
      const track = this.trackOf(pass);
      track.lookedAt = now;
      const whole = wholeRect(pass.recipe.size);
      const changed = (track.recent = simplified(within(this.changesIn(track) ?? [whole], whole)));
      if (!changed.length) continue;
      const isAll = pixelsIn(changed) === pixelsIn([whole]);
      track.damage = isAll ? changed : simplified([...track.damage, ...changed]);
      const stale = isAll ? changed : [...track.stale, ...without(changed, track.stale)];
      track.stale = stale.length > 4 * MAX_RECTS ? [whole] : stale;
    }
    this.since = now;
  }

  /** One that was out of the last plan starts afresh, as does one that is cut in other places and may round otherwise. */
  private trackOf(pass: Pass): Track {
    const known = this.tracks.get(pass.recipe);
    const holds = known?.lookedAt === this.since && pairwise(known.pass.reads, pass.reads, Object.is);
    const track = holds ? known : { pass, lookedAt: 0, recent: [], damage: [], stale: [] };
    track.pass = pass;
    this.tracks.set(pass.recipe, track);
    return track;
  }

  /** Undefined for everywhere. The passes above have had their turn. */
  private changesIn(track: Track): Region | undefined {
    const { pass, bounds: before } = track;
    const { recipe, composite = recipe, draws } = pass;
    const { since } = this;
    const hasChanged = versionOf(recipe).changedAt > since;
    if (hasChanged || !before) track.bounds = draws.map((draw) => boundsOf(draw, pass));
    if (!before) return;
    if (recipe.kind === 'stored') return hasChanged ? markedSince(recipe, since) : [];
    if (versionOf(recipe).touchedAt > since || versionOf(composite).touchedAt > since) return;

    const changed: Rect[] = [];
    draws.forEach((draw, index) => {
      const bounds = track.bounds![index]!;
      if (hasChanged && stagesOf(draw.root).some(this.differs)) return changed.push(before[index]!, bounds);
      for (const tap of draw.taps)
        for (const rect of this.tracks.get(tap.read.recipe)!.recent)
          changed.push(spoiltBy(tap, draw, rect, bounds));
    });
    return changed;
  }

  /** Whether it may give other pixels from the same inputs. A uniform that is a function may at any draw. */
  private readonly differs = (stage: Stage): boolean =>
    versionOf(stage).touchedAt > this.since ||
    Object.values(stage.uniforms).some((value) => typeof value === 'function');
}
