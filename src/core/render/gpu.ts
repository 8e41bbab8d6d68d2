import { Device, type Counters } from '../gpu/device.js';
import { FramebufferCache } from '../gpu/framebuffer-cache.js';
import type { Program } from '../gpu/program.js';
import type { Draw, PlanOptions } from '../plan/plan.js';
import { assemble, type Shader } from '../shader/assemble.js';
import { KeptResults } from './kept-results.js';

export interface GpuLimits {
  readonly cacheBytes: number;
  readonly maxTextureSize?: number;
}

interface Compiled {
  readonly shader: Shader;
  readonly program: Program;
}

/** All that dies with a GL context. Recovery is making a new one of these. */
export class Gpu {
  readonly device: Device;
  readonly cache: FramebufferCache;
  readonly kept = new KeptResults();
  private readonly compiled = new WeakMap<Draw, Compiled>();

  constructor(gl: WebGL2RenderingContext, counters: Counters, limits: GpuLimits) {
    this.device = new Device(gl, counters, limits.maxTextureSize);
    this.cache = new FramebufferCache(this.device, limits.cacheBytes);
  }

  /** Builds a draw's shader text once for each plan. */
  compile(draw: Draw, options: PlanOptions): Compiled {
    let compiled = this.compiled.get(draw);
    if (!compiled || compiled.program.deleted) {
      const shader = assemble(draw, options);
      this.compiled.set(draw, (compiled = { shader, program: this.device.program(shader) }));
    }
    return compiled;
  }

  dispose(): void {
    this.kept.drop();
    this.cache.dispose();
    this.device.dispose();
  }
}
