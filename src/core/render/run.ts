import { coded, FramepipeError } from '../../base/errors.js';
import { sizeOf, wholeRect, type Point, type Rect } from '../../base/geometry.js';
import type { Texture } from '../gpu/device.js';
import type { TextureFormat } from '../gpu/texture-format.js';
import type { Areas, Pass, Plan } from '../compile/plan/plan.js';
import type { Composite, Patch, Recipe, Stage } from '../recipe/recipe.js';
import type { GpuResources } from './gpu-resources.js';
import { callFor, paint, type RenderTarget } from './paint.js';

/** One pass in one run. */
interface Job {
  readonly pass: Pass;
  readonly area: Rect;
  /** One for each tap of each draw. Empty if the result was kept. */
  inputs: Job[];
  /** How many of them have had their turn. */
  made: number;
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

function resultOf({ result, failure }: Job): Patch {
  if (failure) throw failure;
  return result!;
}

/** Passes each recipe's version down to its readers. Do this before asking what is stale. */
export function propagateVersions({ links }: Plan): void {
  links.forEach(({ above, below }) => below.inherit(above));
}

/**
 * Draws some roots of a plan, and each pass above them at most once. Only this class counts references:
 * a result goes back to the cache after its last read, or is kept.
 */
export class Run {
  private readonly jobs = new Map<Recipe, Job>();
  /** Failures that were drawn round. */
  private readonly survived: FramepipeError[] = [];

  /** With `areas`, each pass draws only its area. */
  constructor(
    private readonly gpu: GpuResources,
    private readonly plan: Plan,
    roots: readonly Recipe[],
    private readonly areas?: Areas,
  ) {
    gpu.kept.dropStale();
    roots.forEach((root) => this.use(root));
    plan.passes.forEach((pass) => this.enlist(pass));
  }

  /** A whole run for one root. */
  static once<T>(
    gpu: GpuResources,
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
    this.produce(job);
    const value = use(resultOf(job), !job.incomplete);
    this.finishRead(job);
    return value;
  }

  /** Draws a root on the canvas, with its bottom left corner at `origin` in GL's coordinates. */
  show(root: Recipe, origin: Point): void {
    const job = this.jobs.get(root)!;
    job.inputs.forEach((input) => this.produce(input));
    this.paint(job, null, origin);
    this.gpu.device.checkAlive();
  }

  /** Releases what a failed pass left unread, and hands GL back. */
  finish(): void {
    this.jobs.forEach((job) => this.settle(job));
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
      job = { pass, area, inputs: [], made: 0, uses: 0, keep, result: framebuffer && { framebuffer, area } };
      this.jobs.set(recipe, job);
    }
    job.uses++;
    return job;
  }

  /** If the pass has to be drawn, books what it reads. */
  private enlist(pass: Pass): void {
    const { gpu } = this;
    const job = this.jobs.get(pass.recipe);
    if (!job || job.result) return;
    job.inputs = pass.reads.map((recipe) => this.use(recipe));
    // Whatever is changing now, a slider say, will probably change again: keep what lies just above it.
    if (pass.reason === 'output' || !gpu.kept.isUnchanged(pass.recipe))
      job.inputs.forEach((input) => (input.keep ||= gpu.kept.isUnchanged(input.pass.recipe)));
    try {
      // Starting every compile before the first draw lets a browser run them in parallel.
      pass.draws.forEach((draw) => gpu.compile(draw, this.plan.options));
    } catch {
      // It fails again in its turn, where that is handled.
    }
  }

  /** Gives a job its result or its failure, depth first, so that few framebuffers are held at once. */
  private produce(wanted: Job): void {
    const path = [wanted];
    for (let job; (job = path.at(-1));) {
      const input = job.inputs[job.made++];
      if (input) path.push(input);
      else this.make(path.pop()!);
    }
  }

  private make(job: Job): void {
    if (job.result || job.failure) return;
    const { recipe } = job.pass;
    try {
      job.result =
        recipe.kind === 'stored'
          ? recipe.fetch(this.gpu.cache, job.area)
          : this.render(job, this.formatFor(recipe));
      if (!this.areas || recipe.kind === 'stored') this.gpu.kept.markDrawn(recipe);
    } catch (cause) {
      job.failure = drawingError(cause);
    }
  }

  private formatFor({ name, format, content }: Stage | Composite): TextureFormat {
    const { device } = this.gpu;
    const { float } = this.plan.options;
    const wanted = format ?? (float ? 'rgba16f' : 'rgba8');
    if (device.drawsInto(wanted)) return wanted;
    // For a colour, half floats are only a refinement.
    if (wanted === 'rgba16f' && content !== 'data' && !float) return 'rgba8';
    device.checkAlive();
    throw new FramepipeError(
      'UNSUPPORTED',
      `This GPU cannot draw into float textures, as the step '${name}' must. Use precision 'unorm8', and no filter that needs floats.`,
    );
  }

  private render(job: Job, format: TextureFormat): Patch {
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
    const placement: RenderTarget = { target, area, origin };
    let firstInput = 0;
    // All that can fail comes before anything is cleared, so that the last picture stays.
    const calls = pass.draws.map((draw) => {
      const read = inputs.slice(firstInput, (firstInput += draw.taps.length));
      job.incomplete ||= read.some((input) => input.incomplete);
      try {
        return callFor(gpu, draw, plan.options, read.map(resultOf), placement);
      } catch (cause) {
        if (!draw.layer.onFailure || !gpu.device.alive) throw cause;
        draw.layer.onFailure();
        this.survived.push(drawingError(cause));
        job.incomplete = true;
      }
    });
    const { background, covered } = pass.composite ?? {};
    paint(gpu, calls, covered && !job.incomplete ? undefined : background, placement);
    inputs.forEach((input) => this.finishRead(input));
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
