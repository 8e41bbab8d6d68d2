import { Run, type GpuResources, type Plan, type Recipe } from '../core/index.js';
import { DamageTracker } from './damage.js';
import { PartialRun } from './partial-run.js';
import { PIXELS_A_DRAW } from './region.js';

export { markDirty } from './marks.js';

/** A plan with no more pixels than this costs less to draw than to think about. */
const FEW_PIXELS = 4 * PIXELS_A_DRAW;
/** The most that holding a pass can take. */
const MAX_BYTES_A_PIXEL = 16;

const trackers = new WeakMap<GpuResources, DamageTracker>();
const pixelCounts = new WeakMap<Plan, number>();
let isEnabled = false;

/**
 * From now on, runs draw only what has changed and what shows. Whatever can make that less than everything calls
 * this, so other pages ship none of it.
 */
export function enablePartialRedraw(): void {
  if (!isEnabled) Run.open = open;
  isEnabled = true;
}

function open(gpu: GpuResources, plan: Plan, roots: readonly Recipe[], onCanvas?: readonly Recipe[]): Run {
  const pixels = pixelsDrawnBy(plan);
  if (!onCanvas) return pixels > FEW_PIXELS ? new PartialRun(gpu, plan, roots) : new Run(gpu, plan, roots);
  // What is held must never be what makes a graph too large.
  if (pixels <= FEW_PIXELS || pixels * MAX_BYTES_A_PIXEL > gpu.cache.room) {
    if (trackers.delete(gpu)) gpu.dropKept(undefined, [gpu.unfinished]);
    return new Run(gpu, plan, roots);
  }
  const tracker = trackers.get(gpu) ?? new DamageTracker();
  trackers.set(gpu, tracker);
  tracker.look(plan);
  return new PartialRun(gpu, plan, roots, onCanvas, tracker.tracks);
}

function pixelsDrawnBy(plan: Plan): number {
  if (!pixelCounts.has(plan)) {
    const drawn = [...plan.passes.values()]
      .map(({ recipe }) => recipe)
      .filter(({ kind }) => kind !== 'stored');
    pixelCounts.set(
      plan,
      drawn.reduce((sum, { size }) => sum + size[0] * size[1], 0),
    );
  }
  return pixelCounts.get(plan)!;
}
