import { coded, type FramepipeError } from '../errors.js';
import { sizeOf, wholeRect, type Point, type Rect } from '../geometry.js';
import type { Texture } from '../gpu/device.js';
import type { RenderFormat } from '../gpu/texture-format.js';
import type { Areas } from '../plan/areas.js';
import { type Pass, type Plan } from '../plan/plan.js';
import type { Composite, Patch, Recipe, Stage } from '../recipe/recipe.js';
import { postOrder } from '../traverse.js';
import type { Gpu } from './gpu.js';
import { callFor, paint, type LayerCall, type Placement } from './paint.js';

/** One pass in one run. */
interface Job {
  readonly pass: Pass;
  readonly area: Rect;
  /** One for each tap of each draw. Empty if the result was kept. */
  inputs: Job[];
  /** Reads still to come. */
  uses: number;
  result?: Patch;
  keep: boolean;
  /** Why it has no result. */
  failure?: FramepipeError;
  /** A layer was left out, here or above. */
  incomplete?: boolean;
}

export function drawingError(cause: unknown): FramepipeError {
  return coded(cause, 'INVALID_FILTER', "A filter's uniform threw while drawing. Fix its definition.");
}

/** Returns what `work` throws. */
function attempt(work: () => unknown): FramepipeError | undefined {
  try {
    work();
  } catch (cause) {
    return drawingError(cause);
  }
}

/** Passes each recipe's stamp down to its readers. Do this before asking what is stale. */
export function propagateStamps({ recipes }: Plan): void {
  for (const [recipe, inputs] of recipes) for (const input of inputs) recipe.stamp.inherit(input.stamp);
}

/**
 * Draws some roots of a plan, and each pass above them at most once. Only this class counts references:
 * a result goes back to the cache after its last read, or is kept.
 */
export class Run {
  private readonly jobs = new Map<Recipe, Job>();
  private readonly survived = new Set<FramepipeError>();

  /** With `areas`, each pass draws only its area. */
  constructor(
    private readonly gpu: Gpu,
    private readonly plan: Plan,
    roots: readonly Recipe[],
    private readonly areas?: Areas,
  ) {
    const { kept } = gpu;
    kept.dropStale();
    for (const root of roots) this.use(root);
    for (const pass of plan.passes.values()) {
      const job = this.jobs.get(pass.recipe);
      if (!job || job.result) continue;
      job.inputs = pass.reads.map((recipe) => this.use(recipe));
      // Whatever is changing now, a slider say, will probably change again: keep what lies just above it.
      if (pass.reason === 'output' || !kept.isUnchanged(pass.recipe)) {
        for (const input of job.inputs) input.keep ||= kept.isUnchanged(input.pass.recipe);
      }
    }
  }

  /** A whole run for one root. */
  static once<T>(
    gpu: Gpu,
    plan: Plan,
    root: Recipe,
    areas: Areas | undefined,
    use: (result: Patch, complete: boolean) => T,
  ): T {
    const run = new Run(gpu, plan, [root], areas);
    try {
      return run.lend(root, use);
    } catch (cause) {
      throw drawingError(cause);
    } finally {
      run.finish();
    }
  }

  /** Draws a root into a framebuffer, and lends it to `use`. */
  lend<T>(root: Recipe, use: (result: Patch, complete: boolean) => T): T {
    const job = this.jobs.get(root)!;
    this.produce([job]);
    if (job.failure) throw job.failure;
    const value = use(job.result!, !job.incomplete);
    this.finishRead(job);
    return value;
  }

  /** Draws a root on the canvas, with its bottom left corner at `origin` in GL's coordinates. */
  show(root: Recipe, origin: Point): void {
    const job = this.jobs.get(root)!;
    this.produce(job.inputs);
    this.paint(job, null, origin);
    this.gpu.device.checkAlive();
  }

  /** Releases what a failed pass left unread, and hands GL back. */
  finish(): void {
    for (const job of this.jobs.values()) this.settle(job);
    this.gpu.device.yield();
    for (const error of this.survived) this.gpu.report(error);
  }

  private use(recipe: Recipe): Job {
    let job = this.jobs.get(recipe);
    if (!job) {
      const pass = this.plan.passes.get(recipe)!;
      const whole = wholeRect(recipe.size);
      const framebuffer = this.gpu.kept.take(recipe);
      const area = framebuffer ? whole : (this.areas?.get(recipe) ?? whole);
      // A partial run leaves the kept results as it found them.
      const keep = this.areas ? !!framebuffer : pass.keep;
      job = { pass, area, inputs: [], uses: 0, keep, result: framebuffer && { framebuffer, area } };
      this.jobs.set(recipe, job);
    }
    job.uses++;
    return job;
  }

  private produce(wanted: readonly Job[]): void {
    const missing = (jobs: readonly Job[]): Job[] => jobs.filter((job) => !job.result && !job.failure);
    const order = postOrder(missing(wanted), ({ inputs }) => missing(inputs));
    // Starting every compile before the first draw lets a browser run them in parallel.
    for (const { pass } of order)
      for (const draw of pass.draws) attempt(() => this.gpu.compile(draw, this.plan.options));
    for (const job of order) {
      const { recipe } = job.pass;
      job.failure = attempt(() => {
        job.result =
          recipe.kind === 'stored'
            ? recipe.fetch(this.gpu.cache, job.area)
            : this.render(job, this.formatFor(recipe));
        if (!this.areas || recipe.kind === 'stored') this.gpu.kept.markDrawn(recipe);
      });
    }
  }

  private formatFor({ format, content }: Stage | Composite): RenderFormat {
    const usual = this.plan.options.float ? 'rgba16f' : 'rgba8';
    // For a colour, half floats are only a refinement.
    const optional = format === 'rgba16f' && content !== 'data' && !this.gpu.device.rendersHalfFloat;
    return format && !optional ? format : usual;
  }

  private render(job: Job, format: RenderFormat): Patch {
    const framebuffer = this.gpu.cache.acquire(sizeOf(job.area), format);
    try {
      this.paint(job, framebuffer.texture, [0, 0]);
    } catch (error) {
      framebuffer.release();
      throw error;
    }

    return { framebuffer, area: job.area };
  }

  private paint(job: Job, target: Texture | null, origin: Point): void {
    const { gpu, plan } = this;
    const { pass, area, inputs } = job;
    const placement: Placement = { target, area, origin };
    const calls: LayerCall[] = [];
    let nextInput = 0;
    // All that can fail comes before anything is cleared, so that the last picture stays.
    for (const draw of pass.draws) {
      const read = draw.taps.map(() => inputs[nextInput++]!);
      const patches = read.map((input) => input.result!);
      const failure =
        read.find((input) => input.failure)?.failure ??
        attempt(() => calls.push(callFor(gpu, draw, plan.options, patches, placement)));
      if (failure) {
        if (!draw.layer.onFailure || !gpu.device.alive) throw failure;
        draw.layer.onFailure();
        this.survived.add(failure);
      }
      job.incomplete ||= !!failure || read.some((input) => input.incomplete);
    }
    const { background, covered } = pass.composite ?? {};
    paint(gpu, calls, covered && !job.incomplete ? undefined : background, placement);
    for (const input of inputs) this.finishRead(input);
  }

  private finishRead(job: Job): void {
    if (--job.uses === 0) this.settle(job);
  }

  private settle(job: Job): void {
    const { pass, result, area } = job;
    if (!result) return;
    job.result = undefined;
    const isWhole = area[2] === pass.recipe.size[0] && area[3] === pass.recipe.size[1];
    if (isWhole && (pass.recipe.kind === 'stored' ? pass.recipe.unowned : job.keep && !job.incomplete))
      this.gpu.kept.keep(pass.recipe, result.framebuffer);
    else result.framebuffer.release();
  }
}
