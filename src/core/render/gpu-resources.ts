import type { FramepipeError } from '../../base/errors.js';
import { Device, type Counters } from '../gpu/device.js';
import { FramebufferCache } from '../gpu/framebuffer-cache.js';
import type { Program } from '../gpu/program.js';
import type { Draw, PlanOptions } from '../compile/plan/plan.js';
import type { Stage } from '../recipe/recipe.js';
import { pairwise } from '../recipe/patch-uniforms.js';
import { assemble, type Shader } from '../compile/shader/assemble.js';
import { KeptResults } from './kept-results.js';

interface GpuLimits {
  readonly cacheBytes: number;
  readonly maxTextureSize?: number;
}

interface Compiled {
  readonly draw: Draw;
  readonly partial: boolean;
  readonly shader: Shader;
  readonly program: Program;
}

/** All that dies with a GL context. Recovery is making a new one of these. */
export class GpuResources {
  readonly device: Device;
  readonly cache: FramebufferCache;
  readonly kept = new KeptResults();
  private readonly compiled = new WeakMap<Draw | Stage, Compiled>();

  constructor(
    gl: WebGL2RenderingContext,
    counters: Counters,
    limits: GpuLimits,
    /** Told of a failure that a run drew round. */
    readonly report: (error: FramepipeError) => void,
  ) {
    this.device = new Device(gl, counters, limits.maxTextureSize);
    this.cache = new FramebufferCache(this.device, limits.cacheBytes);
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
      !pairwise(compiled.draw.taps, draw.taps, (a, b) => a.read === b.read)
    ) {
      const shader = assemble(draw, options);
      compiled = { draw, partial, shader, program: this.device.program(shader) };
    }
    this.compiled.set(draw, compiled).set(draw.root.stage, compiled);
    return compiled;
  }

  dispose(): void {
    this.kept.drop();
    this.cache.dispose();
    this.device.dispose();
  }
}
