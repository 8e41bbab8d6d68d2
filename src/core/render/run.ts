import { coded, FramepipeError } from '../../base/errors.js';
import { sizeOf, wholeRect, type Point, type Rect } from '../../base/geometry.js';
import { postOrder } from '../../base/traverse.js';
import type { Pass, Plan } from '../compile/plan/plan.js';
import { bytesOf, type Framebuffer } from '../gpu/framebuffer-cache.js';
import type { TextureFormat } from '../gpu/texture-format.js';
import type { Composite, Patch, Recipe, Stage } from '../recipe/recipe.js';
import { latest, versionOf } from '../recipe/version.js';
import type { GpuResources } from './gpu-resources.js';
import { callFor, paint, type RenderTarget } from './paint.js';

const MAX_BYTES_A_TEXEL = 16;

/** One pass in one run. */
export interface Job {
  readonly pass: Pass;
  area: Rect;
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
  /** Why a layer was skipped, here or above. */
  skipped?: FramepipeError;
}

/** Only a flush says which of the roots are `onCanvas`. */
type OpenRun = (gpu: GpuResources, plan: Plan, roots: Recipe[], onCanvas?: Recipe[]) => Run;

export function drawingError(cause: unknown): FramepipeError {
  return coded(cause, 'INVALID_FILTER', "A filter's uniform threw while drawing. Fix its definition.");
}

export function resultOf({ result, failure }: Job): Patch {
  if (failure) throw failure;
  return result!;
}

/** Passes each recipe's version down to its readers. Do this before asking what is dirty. */
export function propagateVersions({ links }: Plan): void {
  for (const { above, below } of links) below.inherit(above);
}

/**
 * The executor. It draws some roots of a plan, and each pass above them at most once. Only runs count
 * references: a result goes back to the cache after its last read, or is kept.
 */
export class Run {
  /** `src/redraw` replaces this, to draw less. */
  static open: OpenRun = (gpu, plan, roots) => new Run(gpu, plan, roots);
  protected readonly jobs = new Map<Recipe, Job>();
  private readonly skipped: FramepipeError[] = [];
  /** Of all the jobs together. */
  private texels = 0;

  constructor(
    protected readonly gpu: GpuResources,
    private readonly plan: Plan,
    private readonly roots: readonly Recipe[],
  ) {}

  /** A whole run for one root. */
  static once<T>(gpu: GpuResources, plan: Plan, root: Recipe, use: (result: Patch) => T, open = Run.open): T {
    propagateVersions(plan);
    const run = open(gpu, plan, [root]);
    return run.execute(() => run.lend(root, use));
  }

  /** `work` calls `lend` or `show` for each root. What a failed pass left unread is released after it. */
  execute<T>(work: () => T): T {
    const { gpu, jobs } = this;
    try {
      gpu.dropKept((recipe) => !gpu.isClean(recipe), [gpu.kept]);
      this.roots.forEach((root) => this.use(root));
      this.plan.passes.forEach((_, recipe) => {
        const job = jobs.get(recipe);
        if (job && !job.result) this.enlist(job);
      });
      return gpu.device.use(work);
    } finally {
      jobs.forEach((job) => this.settle(job));
      this.skipped.forEach(gpu.onSkipped);
    }
  }

  /** Draws a root into a framebuffer, and lends it to `use`. It throws if a layer is missing from it. */
  lend<T>(root: Recipe, use: (result: Patch) => T): T {
    const job = this.jobs.get(root)!;
    this.checkMemory([job]);
    this.produce(job);
    if (job.skipped) throw job.skipped;
    const value = use(resultOf(job));
    this.finishRead(job);
    return value;
  }

  /** Draws a root on the canvas, with its bottom left corner at `origin` in GL's coordinates. */
  show(root: Recipe, origin: Point): void {
    const job = this.jobs.get(root)!;
    this.checkMemory(job.inputs);
    job.inputs.forEach((input) => this.produce(input));
    this.paint(job, { target: null, area: job.area, origin });
    this.gpu.device.checkAlive();
  }

  protected use(recipe: Recipe): Job {
    let job = this.jobs.get(recipe);
    if (!job) {
      const pass = this.plan.passes.get(recipe)!;
      const framebuffer = this.gpu.kept.get(recipe);
      this.gpu.kept.delete(recipe);
      const area = wholeRect(recipe.size);
      const result = framebuffer && { framebuffer, area };
      job = { pass, area, inputs: [], made: 0, uses: 0, keep: pass.keep, result };
      this.jobs.set(recipe, job);
      this.texels += area[2] * area[3];
    }
    job.uses++;
    return job;
  }

  /** Books what a pass that has to be drawn reads. Its own readers have had their turn. */
  protected enlist(job: Job): void {
    const { gpu } = this;
    const { pass } = job;
    job.inputs = pass.reads.map((recipe) => this.use(recipe));
    // Whatever is changing now, a slider say, will probably change again: keep what lies just above it.
    if (pass.reason === 'output' || !gpu.isClean(pass.recipe))
      job.inputs.forEach((input) => (input.keep ||= gpu.isClean(input.pass.recipe)));
    try {
      // Starting every compile before the first draw lets a browser run them in parallel.
      pass.draws.forEach((draw) => gpu.compile(draw, this.plan.options));
    } catch {
      // It fails again in its turn, where that is handled.
    }
  }

  /** Goes through the jobs as `produce` will, and throws if they would hold too much at any moment. */
  private checkMemory(wanted: readonly Job[]): void {
    const { cache } = this.gpu;
    if (this.texels * MAX_BYTES_A_TEXEL <= cache.room) return;
    const pending = (jobs: readonly Job[]): Job[] => jobs.filter((job) => !job.result && !job.made);
    const held = new Map<Job, { bytes: number; uses: number }>();
    let [total, peak] = [0, 0];
    for (const job of postOrder(pending(wanted), ({ inputs }) => pending(inputs))) {
      const { recipe } = job.pass;
      if (recipe.kind === 'stored') continue;
      const bytes = bytesOf({ size: sizeOf(job.area), format: this.formatFor(recipe) });
      held.set(job, { bytes, uses: job.uses + Number(job.keep) });
      peak = Math.max(peak, (total += bytes));
      for (const read of job.inputs.map((input) => held.get(input)))
        if (read && !--read.uses) total -= read.bytes;
    }
    cache.checkRoom(peak);
  }

  /** Gives a job its result or its failure, depth first, so that few framebuffers are held at once. */
  protected produce(wanted: Job): void {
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
      if (recipe.kind === 'stored') {
        const given = recipe.provider.fetch(recipe, this.gpu.cache, job.area);
        job.result = 'area' in given ? given : { framebuffer: given, area: wholeRect(recipe.size) };
      } else job.result = this.render(job, this.formatFor(recipe));
      this.gpu.drawnAt.set(recipe, versionOf(recipe).changedAt);
    } catch (cause) {
      job.failure = drawingError(cause);
    }
  }

  protected formatFor({ name, format, content }: Stage | Composite): TextureFormat {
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

  protected render(job: Job, format: TextureFormat, target?: Framebuffer): Patch {
    const { area } = job;
    const framebuffer = target ?? this.gpu.cache.acquire(sizeOf(area), format);
    try {
      this.paint(job, { target: framebuffer.texture, area, origin: [0, 0] });
    } catch (error) {
      framebuffer.release();
      throw error;
    }
    return { framebuffer, area };
  }

  protected paint(job: Job, placement: RenderTarget, submit = paint): void {
    const { gpu, plan } = this;
    const { pass, inputs } = job;
    let firstInput = 0;
    // All that can fail comes before anything is cleared, so that the last picture stays.
    const calls = pass.draws.map((draw) => {
      const read = inputs.slice(firstInput, (firstInput += draw.taps.length));
      job.skipped ??= read.find((input) => input.skipped)?.skipped;
      try {
        return callFor(gpu, draw, plan.options, read.map(resultOf), placement);
      } catch (cause) {
        if (!latest(draw.layer).skippable || !gpu.device.alive) throw cause;
        gpu.skippedLayers.add(draw.layer);
        this.skipped.push((job.skipped = drawingError(cause)));
      }
    });
    const { background, covered } = pass.composite ?? {};
    submit(gpu, calls, covered && !job.skipped ? undefined : background, placement);
    inputs.forEach((input) => this.finishRead(input));
  }

  private finishRead(job: Job): void {
    if (--job.uses === 0) this.settle(job);
  }

  protected settle(job: Job): void {
    const { result } = job;
    const { recipe } = job.pass;
    if (!result) return;
    job.result = undefined;
    if (recipe.kind === 'stored' ? recipe.provider.unowned : job.keep && !job.skipped)
      this.gpu.kept.set(recipe, result.framebuffer);
    else result.framebuffer.release();
  }
}
