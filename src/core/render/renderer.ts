import type { FramepipeError } from '../../base/errors.js';
import type { Point } from '../../base/geometry.js';
import type { Plan, PlanOptions } from '../compile/plan/plan.js';
import { plan } from '../compile/plan/planner.js';
import type { Recipe } from '../recipe/recipe.js';
import { tick, versionOf } from '../recipe/version.js';
import type { GpuResources } from './gpu-resources.js';
import type { CanvasOutput, HistoryOutput, Output, TargetOutput } from './output.js';
import { drawingError, propagateVersions, Run } from './run.js';
import { Scheduler } from './scheduler.js';

interface RendererHost {
  /** The outputs of the graph as it stands. */
  collectOutputs(): Output[];
  report(error: FramepipeError): void;
  guard(callback: () => unknown): void;
}

type OffscreenOutput = TargetOutput | HistoryOutput;

/** Keeps the render graph's plan for a context's outputs, and flushes the dirty ones. */
export class Renderer {
  /** Sets what has keyframes to its time. Only a page that uses them has it. */
  static animate?: (renderer: Renderer, ahead?: boolean) => void;
  /** Every source frame from before this tick has reached the outputs that must see it. */
  deliveredAt = 0;
  /** Called before each flush, by nodes that follow a clock or gather many changes into one. */
  readonly updaters = new Set<() => void>();
  onCanvas: readonly CanvasOutput[] = [];
  /** The version that each output last got. */
  drawnAt = new WeakMap<Output, number>();
  private current?: Plan;
  private offscreen: OffscreenOutput[] = [];
  /** Those of them that may not skip a frame. */
  private urgent: OffscreenOutput[] = [];
  private histories: HistoryOutput[] = [];
  private readonly callbacks: (() => void)[] = [];
  private readonly scheduler = new Scheduler(() => this.flush());

  constructor(
    public gpu: GpuResources,
    public options: PlanOptions,
    private readonly host: RendererHost,
  ) {}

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
      const before = this.histories;
      const outputs = this.host.collectOutputs();
      this.onCanvas = outputs.filter((output) => output.kind === 'canvas');
      this.histories = outputs.filter((output) => output.kind === 'history');
      this.offscreen = outputs.filter((output) => output.kind !== 'canvas');
      this.urgent = this.offscreen.filter((output) => output.kind === 'history' || output.everyFrame);
      const { passes } = (this.current = this.planFor(outputs.map((output) => output.recipe)));
      this.gpu.dropKept((recipe) => !passes.has(recipe));
      const recording = new Set(this.histories.map(({ buffer }) => buffer));
      for (const { buffer } of before) if (!recording.has(buffer)) buffer.clear();
    }
    return this.current;
  }

  update(): void {
    Renderer.animate?.(this);
    this.updaters.forEach((update) => this.host.guard(update));
  }

  /** Draws all the dirty outputs. */
  flush(): void {
    const { alive } = this.gpu.device;
    this.update();
    if (alive) {
      this.plan();
      this.onCanvas.forEach((output) => output.check());
    }
    this.scheduler.cancel();
    if (alive) this.draw(false);
  }

  /** Gives the current frames to the outputs that may not skip one: writers, history and most targets. */
  deliverFrames(): void {
    this.update();
    if (this.gpu.device.alive) this.draw(true);
  }

  /** Runs the application's code once the flush has finished drawing. */
  later(callback: () => void): void {
    this.callbacks.push(callback);
  }

  /** Forgets all that was on the GPU. */
  evict(): void {
    this.scheduler.cancel();
    this.drawnAt = new WeakMap();
    this.gpu.dropKept();
    for (const { buffer } of this.histories) buffer.clear();
    this.gpu.cache.dispose();
  }

  private readonly isDirty = (output: Output): boolean =>
    this.drawnAt.get(output) !== versionOf(output.recipe).changedAt;

  private draw(urgentOnly: boolean): void {
    this.plan();
    this.deliveredAt = tick();
    if (!urgentOnly || this.urgent.length) {
      propagateVersions(this.plan());
      const advanced = this.histories.filter(({ buffer, recipe }) =>
        buffer.advance(versionOf(recipe).frameAt),
      );
      if (advanced.length) propagateVersions(this.plan());
      const shown = !urgentOnly && this.onCanvas[0]?.presenter.select(this.onCanvas, this.isDirty);
      this.run((urgentOnly ? this.urgent : this.offscreen).filter(this.isDirty), shown || []);
    }
    // A callback may flush again. Sharing the queue keeps every target's frames in order.
    for (let callback; (callback = this.callbacks.shift());) this.host.guard(callback);
  }

  private run(offscreen: readonly OffscreenOutput[], shown: readonly CanvasOutput[]): void {
    if (!offscreen.length && !shown.length) return;
    const onCanvas = shown.map((output) => output.recipe);
    const roots = offscreen.length ? [...offscreen, ...shown].map((output) => output.recipe) : onCanvas;
    const run = Run.open(this.gpu, this.plan(), roots, onCanvas);
    run.execute(() => {
      offscreen.forEach((output) => this.attempt(run, output));
      shown[0]?.presenter.present((output, origin) => this.attempt(run, output, origin));
    });
  }

  /** One output's failure leaves the others running. It is tried again when something above it changes. */
  private attempt(run: Run, output: Output, origin?: Point): boolean {
    const { changedAt, time } = versionOf(output.recipe);
    this.drawnAt.set(output, changedAt);
    try {
      if (output.kind === 'canvas') {
        run.show(output.recipe, origin!);
        this.later(() => output.shown(time));
      } else if (output.kind === 'history') {
        run.lend(output.recipe, ({ framebuffer }) => output.buffer.record(framebuffer));
      } else {
        const held = run.lend(output.recipe, ({ framebuffer }) => framebuffer.retain());
        this.later(() => output.receive(held, time));
        this.later(() => held.release());
      }
      return true;
    } catch (cause) {
      this.later(() => this.host.report(drawingError(cause)));
      return false;
    }
  }
}
