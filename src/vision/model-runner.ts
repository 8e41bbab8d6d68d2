import { withinTime } from '../base/abort.js';
import { argumentError, coded, disposedError, FramepipeError } from '../base/errors.js';
import { checkOptions, type Params, type ParamSpecs } from '../base/params.js';
import {
  captureStage,
  checkNode,
  GraphNode,
  type Context,
  type Description,
  type Framebuffer,
  type Inputs,
  type Recipe,
} from '../core/index.js';
import type { ModelStats } from '../processor/model-user.js';
import { inFrame, ownStage } from '../readback/framing.js';
import { sleepers } from '../readback/loading.js';
import { readTexture } from '../readback/read-texture.js';
import { checkModel, inputSizeFor, type VisionModel } from './model.js';
import { originsOf } from './wiring.js';

/** For {@link runModel}. */
export interface RunOptions {
  /** The most runs a second. Frames between them go on without the model. Default 15. */
  frameRate?: number;
  /** A run that takes more seconds than this fails with `TIMED_OUT`. Default 10. */
  timeout?: number;
}

/** What a {@link ModelRunner} emits. */
export interface ModelEvents<Result> {
  /** `timestamp` is that of the frame which the model saw, in microseconds. */
  result: [answer: { result: Result; timestamp: number }];
  /** Earlier results no longer hold: the camera or the wiring above changed, the model failed or rests, or the context was lost. */
  reset: [];
  /** The model did not load, failed or hung. It is tried again later. With no listener this goes to the context. */
  error: [error: FramepipeError];
}

export const RUN_OPTIONS = {
  frameRate: { type: 'number', default: 15, limits: [0.01, 1000] },
  timeout: { type: 'number', default: 10, limits: [0.001, 3600] },
} as const satisfies ParamSpecs;

/** The small copy of one frame. */
export interface SmallFrame {
  readonly framebuffer: Framebuffer;
  /** In seconds. */
  readonly time: number;
  /** Counts the frames, and each time that one is drawn again. */
  readonly serial: number;
}

/** How long a run that is due waits for a fresher frame, before it takes the last. */
const GRACE_MS = 50;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 30_000;

/** Shows a model small copies of the frames that are piped into it. Those that come while it is busy are skipped. */
export class ModelRunner<Result> extends GraphNode<ModelEvents<Result>> {
  /** While false, the model rests and no copy is drawn. */
  get enabled(): boolean {
    return this.isEnabled;
  }

  set enabled(enabled: boolean) {
    this.isEnabled = enabled;
    this.update();
  }

  /** @internal That of the newest frame. */
  protected serial = 0;
  private isEnabled = true;
  private isAwake = false;
  private isBusy = false;
  private origins: unknown[] = [];
  /** A result for a frame up to this one no longer holds. */
  private resetAt = 0;
  private answered = 0;
  private waiting?: SmallFrame;
  private dueAt = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private retryDelay = FIRST_RETRY_MS;
  private counts: ModelStats = { runs: 0, runTime: 0 };
  /** Captures, each waiting for the answer to a frame. */
  private captures: { serial: number; resolve(): void; reject(error: FramepipeError): void }[] = [];
  /** New frames came while a capture waited, so the next must not wait for the model to catch up. */
  private isOutrun = false;
  /** The current frame was answered for a capture, which still has to draw it. */
  private isCaptured = false;

  /** @internal */
  constructor(
    name: string,
    node: GraphNode,
    private readonly model: VisionModel<Result>,
    private readonly settings: Params<typeof RUN_OPTIONS>,
  ) {
    checkNode(node);
    checkModel(name, model);
    if (!node.context) throw argumentError(`${node.name} has no source. Pipe one into it first.`);
    super(name, 1, node.context);
    node.pipe(this);
    this.context.renderer.updaters.add(this.update);
    sleepers.set(this, () => this.catchUp());
  }

  override get context(): Context {
    return super.context!;
  }

  get stats(): ModelStats {
    return this.counts;
  }

  /** @internal */
  async preload(): Promise<void> {
    try {
      await this.model.load?.();
    } catch (cause) {
      throw coded(cause, 'MODEL_FAILED', `${this.name}'s model did not load. Check it.`);
    }
  }

  /** The model is the caller's, and is left as it is. */
  override dispose(): void {
    super.dispose();
    this.context.renderer.updaters.delete(this.update);
    sleepers.delete(this);
    this.reset();
    for (const capture of this.captures.splice(0)) capture.reject(disposedError(this.name));
  }

  /** @internal */
  override contextLost(): void {
    this.reset();
    for (const capture of this.captures.splice(0)) capture.resolve();
  }

  /** @internal Whether anything has a use for the results. */
  protected get isNeeded(): boolean {
    return true;
  }

  /** @internal Takes a result before the listeners do. It may throw, and must retain the frame to keep it. */
  protected accept?(result: Result, frame: SmallFrame): void;

  /** @internal Drops the results so far. */
  protected forget?(): void;

  /** @internal The node's own picture. `small` is the copy of the current frame. */
  protected describeOwn?(image: Recipe, small: Recipe): Description;

  /** @internal A capture is about to draw, and must see the latest result. */
  protected present?(): void;

  /** @internal */
  protected describe([image]: Inputs): Description {
    if (!image) return {};
    const size = inputSizeFor(this.model, image.fullSize);
    const framed = inFrame(this.context, image, { size, fit: 'fill', background: [0, 0, 0, 1] });
    const small = captureStage(ownStage(framed) ?? framed, { glsl: undefined });
    const receive = (framebuffer: Framebuffer, time: number): void => this.offer(framebuffer, time);
    const { outputs = [], ...own } = this.describeOwn?.(image, small) ?? {};
    const copy = { kind: 'target', recipe: small, everyFrame: true, receive } as const;
    return { ...own, outputs: this.isAwake ? [copy, ...outputs] : [] };
  }

  /** Runs before each flush, so that no frame is drawn with a result from another camera. */
  private readonly update = (): void => {
    const origins = [...originsOf(this), ...(this.inputs[0]?.resolve().image?.fullSize ?? [])];
    const isSame = origins.length === this.origins.length && origins.every((at, i) => at === this.origins[i]);
    const isAwake = this.isEnabled && (this.isNeeded || this.captures.length > 0 || this.isCaptured);
    const hasTurned = isAwake !== this.isAwake;
    this.origins = origins;
    this.isAwake = isAwake;
    if (isSame && !hasTurned) return;
    this.invalidateStructure();
    this.reset();
    if (!isAwake) this.releaseCaptures(Infinity);
  };

  private reset(): void {
    const hadResult = this.answered > this.resetAt;
    this.resetAt = this.serial;
    this.waiting?.framebuffer.release();
    this.waiting = undefined;
    clearTimeout(this.timer);
    this.forget?.();
    if (hadResult) this.context.guard(() => this.emit('reset'));
  }

  private offer(framebuffer: Framebuffer, time: number): void {
    if (this.disposed) return;
    this.isCaptured = false;
    this.waiting?.framebuffer.release();
    this.waiting = { framebuffer: framebuffer.retain(), time, serial: ++this.serial };
    this.startIfDue();
  }

  private startIfDue(): void {
    clearTimeout(this.timer);
    if (this.isBusy || !this.waiting) return;
    const wait = this.captures.length ? 0 : this.dueAt - performance.now();
    if (wait > 0) this.timer = setTimeout(() => this.startIfDue(), wait + GRACE_MS);
    else void this.run();
  }

  private async run(): Promise<void> {
    this.isBusy = true;
    let frame: SmallFrame | undefined;
    try {
      await this.preload();
      // Taken only now, since loading may have taken seconds.
      [frame, this.waiting] = [this.waiting, undefined];
      if (frame) await this.answer(frame);
    } catch (cause) {
      if (!this.disposed) this.fail(coded(cause, 'MODEL_FAILED', `${this.name}'s model failed. Check it.`));
    } finally {
      frame?.framebuffer.release();
      this.isBusy = false;
      this.startIfDue();
    }
  }

  private async answer(frame: SmallFrame): Promise<void> {
    const { frameRate, timeout } = this.settings;
    const { texture } = frame.framebuffer;
    const [width, height] = texture.size;
    const timestamp = Math.round(frame.time * 1e6);
    const startedAt = performance.now();
    // A little early, or a camera at twice the rate would often be a moment too soon.
    this.dueAt = startedAt + 900 / frameRate;
    const bytes = new Uint8Array(4 * width * height);
    await readTexture(this.context.gpu.device, texture, bytes);
    const input = { data: new Uint8ClampedArray(bytes.buffer), width, height, timestamp };
    const result = await withinTime(timeout * 1e3, async (signal) => this.model.run(input, { signal })).catch(
      (cause: unknown) => {
        if ((cause as FramepipeError | undefined)?.code !== 'ABORTED') throw cause;
        throw new FramepipeError(
          'TIMED_OUT',
          `${this.name}'s model gave no answer in ${timeout} s. Use a smaller one, or raise timeout.`,
        );
      },
    );
    this.counts = { runs: this.counts.runs + 1, runTime: (performance.now() - startedAt) / 1e3 };
    this.update();
    if (this.disposed || frame.serial <= this.resetAt) return;
    this.accept?.(result, frame);
    this.answered = frame.serial;
    this.retryDelay = FIRST_RETRY_MS;
    this.context.guard(() => this.emit('result', { result, timestamp }));
    this.releaseCaptures(frame.serial);
  }

  private fail(error: FramepipeError): void {
    // The context announces that, and the model is not at fault.
    if (error.code === 'CONTEXT_LOST') return;
    this.dueAt = performance.now() + this.retryDelay;
    this.retryDelay = Math.min(2 * this.retryDelay, LAST_RETRY_MS);
    this.reset();
    const captures = this.captures.splice(0);
    for (const capture of captures) capture.reject(error);
    if (!captures.length) this.context.guard(() => this.emit('error', error) || this.context.report(error));
  }

  /** What a capture waits for: the answer to the current frame. */
  private catchUp(): Promise<void> | undefined {
    const { renderer, gpu } = this.context;
    if (!this.isEnabled || !gpu.device.alive || !this.inputs[0]?.resolve().image) return;
    if (this.isAwake) renderer.deliverFrames();
    if (this.answered > this.resetAt && (this.answered === this.serial || this.isOutrun))
      return void this.present?.();
    return new Promise((resolve, reject) => {
      const capture = { serial: Infinity, resolve, reject };
      this.captures.push(capture);
      // A frame that a failure dropped must be drawn again.
      if (this.serial === this.resetAt) this.invalidateStructure();
      renderer.deliverFrames();
      capture.serial = this.serial;
      if (this.serial > this.resetAt) return this.startIfDue();
      this.captures.pop();
      reject(new FramepipeError('NO_FRAME', `${this.name} got no frame. See the context's error event.`));
    });
  }

  private releaseCaptures(upTo: number): void {
    const served = this.captures.filter(({ serial }) => serial <= upTo);
    this.captures = this.captures.filter((capture) => !served.includes(capture));
    this.isOutrun = upTo < this.serial && (this.isOutrun || served.length > 0);
    this.isCaptured ||= served.length > 0;
    for (const capture of served) capture.resolve();
  }
}

/** Runs any model on a node's frames, without holding them up. Listen for `result`, and `dispose` it to stop. */
export function runModel<Result>(
  node: GraphNode,
  model: VisionModel<Result>,
  options: RunOptions = {},
): ModelRunner<Result> {
  return new ModelRunner('runModel', node, model, checkOptions('runModel', RUN_OPTIONS, options));
}
