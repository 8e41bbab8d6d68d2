import { Run, type GpuResources, type Job, type Plan, type Recipe } from '../../core/index.js';
import type { Areas } from './areas.js';

/** A run in which each pass has a framebuffer of only its area. It leaves the kept results as it found them. */
export class TileRun extends Run {
  constructor(
    gpu: GpuResources,
    plan: Plan,
    root: Recipe,
    private readonly areas: Areas,
  ) {
    super(gpu, plan, [root]);
  }

  protected override use(recipe: Recipe): Job {
    const job = super.use(recipe);
    job.keep = !!job.result;
    return job;
  }

  protected override enlist(job: Job): void {
    job.area = this.areas.get(job.pass.recipe)!;
    job.keep = false;
    super.enlist(job);
  }
}
