import type { FramepipeError } from '../../base/errors.js';
import type { Draw, PlanOptions } from '../compile/plan/plan.js';
import { assemble, gatherOf, type Shader } from '../compile/shader/assemble.js';
import type { Device } from '../gpu/device.js';
import type { Framebuffer, FramebufferCache } from '../gpu/framebuffer-cache.js';
import type { Program } from '../gpu/program.js';
import { pairwise } from '../recipe/patch-uniforms.js';
import type { Layer, Recipe, Stage } from '../recipe/recipe.js';
import { versionOf } from '../recipe/version.js';

interface Compiled {
  readonly draw: Draw;
  readonly partial: boolean;
  readonly shader: Shader;
  readonly program: Program;
}

/** All that dies with a GL context. Recovery is making a new one of these. */
export class GpuResources {
  /** Results that stay between flushes, as one more reference each, so that unchanged work is not done again. */
  readonly kept = new Map<Recipe, Framebuffer>();
  /** The same for results of which only a part is up to date. `src/redraw` fills it, and knows which part. */
  readonly unfinished = new Map<Recipe, Framebuffer>();
  /** The version at which each recipe was last drawn. */
  readonly drawnAt = new WeakMap<Recipe, number>();
  /** Those that have failed and were skipped. A scene no longer trusts them to hide others. */
  readonly skippedLayers = new WeakSet<Layer>();
  private readonly compiled = new WeakMap<Draw | Stage, Compiled>();

  constructor(
    readonly device: Device,
    readonly cache: FramebufferCache,
    readonly onSkipped: (error: FramepipeError) => void,
  ) {}

  /** Whether the recipe was drawn before and has not changed since. */
  isClean(recipe: Recipe): boolean {
    return this.drawnAt.get(recipe) === versionOf(recipe).changedAt;
  }

  dropKept(unwanted: (recipe: Recipe) => boolean = () => true, from = [this.kept, this.unfinished]): void {
    for (const results of from)
      results.forEach((result, recipe) => unwanted(recipe) && results.delete(recipe) && result.release());
  }

  /** Builds a draw's shader text once. A new plan reuses it if it cuts the same stage in the same places. */
  compile(draw: Draw, options: PlanOptions): Compiled {
    const partial = !!options.partial;
    const known = this.compiled.get(draw);
    if (known && !known.program.deleted) return known;
    let compiled = this.compiled.get(draw.root.stage);
    if (
      compiled?.partial !== partial ||
      compiled.program.deleted ||
      gatherOf(compiled.draw) !== gatherOf(draw) ||
      !pairwise(compiled.draw.taps, draw.taps, (a, b) => a.read === b.read)
    ) {
      const shader = assemble(draw, options, this.device.isSoftware);
      compiled = { draw, partial, shader, program: this.device.program(shader) };
    }
    this.compiled.set(draw, compiled).set(draw.root.stage, compiled);
    return compiled;
  }
}
