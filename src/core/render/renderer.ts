import type { AnyCanvas } from '../../base/canvas.js';
import type { FramepipeError } from '../../base/errors.js';
import type { Plan, PlanOptions } from '../compile/plan/plan.js';
import { plan } from '../compile/plan/planner.js';
import type { Recipe } from '../recipe/recipe.js';
import { tick } from '../recipe/version.js';
import type { GpuResources } from './gpu-resources.js';
import { seesEveryFrame, type Output, type StoredOutput, type CanvasOutput } from './output.js';
import { drawingError, propagateVersions, Run } from './run.js';
import { Scheduler } from './scheduler.js';
import { present, surfacesOf, wipe, type Surface } from './surface.js';

interface RendererHost {
  /** Whether the GL canvas is one that nobody sees. */
  readonly privateCanvas: boolean;
  /** The outputs of the graph as it stands. */
  outputs(): Output[];
  report(error: FramepipeError): void;
  guard(callback: () => unknown): void;
}

/** Keeps the plan for a context's outputs, and flushes the stale ones. */
export class Renderer {
  /** Every source frame stamped before this has reached the outputs that must see it. */
  flushedAt = 0;
  /** Called before each flush, by nodes that follow a clock or gather many changes into one. */
  readonly updaters = new Set<() => void>();
  views: readonly CanvasOutput[] = [];
  private current?: Plan;
  private surfaces: Surface[] = [];
  private stored: StoredOutput[] = [];
  /** Those of them that may not skip a frame. */
  private urgent: StoredOutput[] = [];
  private drawnAt = new WeakMap<Output, number>();
  private readonly callbacks: (() => void)[] = [];
  private readonly scheduler = new Scheduler(() => this.flush());

  constructor(
    public gpu: GpuResources,
    public options: PlanOptions,
    private readonly host: RendererHost,
  ) {}

  /** Whether the GL canvas can give its pixels away to other canvases, rather than have them copied. */
  get transfersFrames(): boolean {
    return this.host.privateCanvas && 'transferToImageBitmap' in this.gpu.device.gl.canvas;
  }

  /** Something has new pixels. */
  schedule(): void {
    if (this.current && !this.current.passes.size) return;
    this.scheduler.request(!this.current || this.urgent.length > 0);
  }

  /** The graph's structure has changed. */
  replan(): void {
    this.current = undefined;
    this.schedule();
  }

  /** Plans for other roots, as a capture does. */
  planFor(roots: readonly Recipe[], partial = false): Plan {
    this.gpu.device.counters.plans++;
    return plan(roots, { ...this.options, partial });
  }

  plan(): Plan {
    // Clearing a history can change its size, and so the plan.
    while (!this.current) {
      const before = this.urgent;
      const outputs = this.host.outputs();
      this.views = outputs.filter((output) => output.kind === 'view');
      this.surfaces = surfacesOf(this.views, this.gpu.device);
      this.stored = outputs.filter((output) => output.kind !== 'view');
      this.urgent = this.stored.filter(seesEveryFrame);
      this.current = this.planFor(outputs.map((output) => output.recipe));
      this.gpu.kept.dropAllBut(this.current);
      const recording = new Set(this.urgent.map((output) => output.kind === 'memory' && output.memory));
      for (const output of before)
        if (output.kind === 'memory' && !recording.has(output.memory)) output.memory.clear();
    }
    return this.current;
  }

  update(): void {
    this.updaters.forEach((update) => this.host.guard(update));
  }

  /** Makes a canvas transparent now, except for the views that are still on it. */
  clear(canvas: AnyCanvas): void {
    wipe(this.gpu.device, canvas);
    this.plan();
    const left = this.views.filter((view) => view.canvas === canvas);
    for (const view of left) this.drawnAt.delete(view);
    if (left.length) this.flush();
  }

  /** Draws the stale outputs: all of them, or only those that may not skip a frame. */
  flush(everyFrameOnly = false): void {
    const { alive } = this.gpu.device;
    this.update();
    if (alive && !everyFrameOnly) {
      this.plan();
      this.views.forEach((view) => view.check());
    }
    if (!everyFrameOnly) this.scheduler.cancel();
    if (!alive) return;
    this.plan();
    this.flushedAt = tick();
    if (!everyFrameOnly || this.urgent.length) {
      this.advanceHistory();
      if (everyFrameOnly) this.draw(this.urgent.filter(this.isStale), []);
      else this.draw(this.stored.filter(this.isStale), this.staleSurfaces());
    }
    // A callback may flush again. Sharing the queue keeps every target's frames in order.
    for (let callback; (callback = this.callbacks.shift());) this.host.guard(callback);
  }

  /** Runs the application's code once the flush has finished drawing. */
  later(callback: () => void): void {
    this.callbacks.push(callback);
  }

  /** Forgets all that was on the GPU. */
  evict(): void {
    this.scheduler.cancel();
    this.drawnAt = new WeakMap();
    this.gpu.kept.drop();
    for (const output of this.urgent) if (output.kind === 'memory') output.memory.clear();
  }

  private advanceHistory(): void {
    propagateVersions(this.plan());
    const advanced = this.urgent.filter(
      (output) => output.kind === 'memory' && output.memory.advance(output.recipe.version.frameAt),
    );
    if (advanced.length) propagateVersions(this.plan());
  }

  private readonly isStale = (output: Output): boolean =>
    this.drawnAt.get(output) !== output.recipe.version.changedAt;

  /** A canvas is drawn whole, and serving any other paints over the context's own. */
  private staleSurfaces(): Surface[] {
    const due = this.surfaces.filter(({ own, views }) => own || views.some(this.isStale));
    return due.some(({ views }) => views.some(this.isStale)) ? due : [];
  }

  private draw(stored: readonly StoredOutput[], served: readonly Surface[]): void {
    if (!stored.length && !served.length) return;
    const roots = stored.map((output) => output.recipe);
    served.forEach(({ views }) => views.forEach((view) => roots.push(view.recipe)));
    const run = new Run(this.gpu, this.plan(), roots);
    stored.forEach((output) => this.attempt(output, () => this.store(run, output)));
    if (served.length) {
      present(this.gpu.device, served, this.transfersFrames, (view, origin) =>
        this.attempt(view, () => {
          run.show(view.recipe, origin);
          const { time } = view.recipe.version;
          this.later(() => view.shown(time));
        }),
      );
    }
    run.finish();
  }

  private store(run: Run, output: StoredOutput): void {
    run.lend(output.recipe, ({ framebuffer }, complete) => {
      // The layer that failed may be the one that hid something.
      if (!complete) return;
      if (output.kind === 'memory') return output.memory.record(framebuffer);
      const { time } = output.recipe.version;
      framebuffer.retain();
      this.later(() => output.receive(framebuffer, time));
      this.later(() => framebuffer.release());
    });
  }

  /** One output's failure leaves the others running. It is tried again when something above it changes. */
  private attempt(output: Output, draw: () => void): boolean {
    this.drawnAt.set(output, output.recipe.version.changedAt);
    try {
      draw();
      return true;
    } catch (cause) {
      this.later(() => this.host.report(drawingError(cause)));
      return false;
    }
  }
}
