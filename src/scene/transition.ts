import { FITS, type Fit, type Size } from '../base/geometry.js';
import {
  checkNode,
  inputsOf,
  Source,
  versionOf,
  type BaseNode,
  type Description,
  type GraphNode,
  type Inputs,
  type Output,
  type SourceOptions,
} from '../core/index.js';
import { checkOptions, slowCall, type ParamSpecs } from '../base/params.js';
import { postOrder } from '../base/traverse.js';
import { SIDE, sizeFrom } from './specs.js';
import {
  effectOf,
  fitted,
  type Effect,
  SWITCH_PARAMS,
  type SwitchOptions,
  type SwitchParams,
} from './transition-effects.js';

/** Past this many interruptions in a row, the oldest is rounded to one of its ends. */
const MAX_STEPS = 16;
/** A little faster than most screens. */
const TICK_MS = 16;

const OPTIONS = {
  width: SIDE,
  height: SIDE,
  fit: { type: 'choice', options: FITS, default: 'contain' },
} as const satisfies ParamSpecs;

const PROGRESS = { progress: { type: 'number', default: 0, limits: [0, 1] } } as const satisfies ParamSpecs;

/** For a {@link Transition}. */
export interface TransitionOptions extends SourceOptions {
  width: number;
  height: number;
  /** For a node of another size. Default `contain`. */
  fit?: Fit;
}

/** One switch. An interrupted one stays where it was, as the picture that the next starts from. */
interface Step {
  readonly effect: Effect;
  readonly duration: number;
  clock: SwitchParams['clock'];
  progress: number;
}

interface Running {
  readonly step: Step;
  readonly settle?: (finished: boolean) => void;
  /** The clock's time at the start, and when it was last read. */
  start?: number;
  last?: number;
  timer?: ReturnType<typeof setInterval>;
}

/** The time of the newest source frame in a node's picture. A still has none. */
function frameTimeOf(node: BaseNode): number | undefined {
  const { image } = node.resolve();
  const versions = postOrder(image ? [image] : [], inputsOf).map(versionOf);
  const newest = versions.sort((a, b) => b.frameAt - a.frameAt)[0];
  return newest?.frameAt ? newest.time : undefined;
}

/** Shows one node at a time, and passes from each to the next. At rest it costs nothing. */
export class Transition extends Source {
  /** @internal */
  static readonly presetKind = 'Transition';
  private readonly frameSize: Size;
  /** @internal */
  readonly fit: Fit;
  /** Input 0 is where they start. Each has more: its effect's nodes, and then where it goes. */
  private steps: Step[] = [];
  private running?: Running;

  constructor(options: TransitionOptions) {
    const { context, ...rest } = Object(options) as TransitionOptions;
    const values = checkOptions('Transition', OPTIONS, rest);
    const size = sizeFrom('Transition', values);
    super('Transition', { context });
    this.frameSize = size;
    this.fit = values.fit;
    this.resize(size);
  }

  /** The node on show, or the one that is coming. */
  get current(): GraphNode | undefined {
    return this.inputs.at(-1) as GraphNode | undefined;
  }

  /** From 0 to 1, and 1 at rest. Setting it takes the switch off its clock; setting it to 1 ends the switch. */
  get progress(): number {
    return this.running?.step.progress ?? 1;
  }

  set progress(value: number) {
    const { progress } = checkOptions('Transition', PROGRESS, { progress: value });
    if (!this.running) return;
    clearInterval(this.running.timer);
    this.running.step.clock = 'manual';
    this.advance(progress);
  }

  /**
   * Passes from the picture on show, even if that is half way through another switch, to `node`. The clock
   * waits for that node's first frame. Resolves true at the end, or false if the switch is overtaken.
   */
  switchTo(node: GraphNode, options: SwitchOptions = {}): Promise<boolean> {
    return slowCall('switchTo', SWITCH_PARAMS, options, async (params, signal) => {
      const { type, clock, duration } = params;
      const effect = effectOf(params, this.context);
      this.checkFeeds([node, ...effect.nodes.filter(Boolean)]);
      if (typeof clock === 'object' && clock.context) this.checkContext(clock.context, clock);
      if (type === 'cut' || (!duration && clock !== 'manual')) return this.cut(node);
      this.stop(false);
      return this.start({ effect, duration, clock, progress: 0 }, node, signal);
    });
  }

  /**
   * How much of the picture on show, from 0 to 1, comes from scenes that have `node` in them. A mixer's channel
   * follows this.
   */
  shareOf(node: GraphNode): number {
    const has = (inputs: (BaseNode | undefined)[]): number =>
      Number(postOrder(inputs.filter(Boolean) as BaseNode[], (each) => each.inputs).includes(node));
    const rest = [...this.inputs];
    let share = has(rest.splice(0, 1));
    for (const { effect, progress } of this.steps) {
      // A stinger's overlay is heard in full.
      const overlay = has(rest.splice(0, effect.nodes.length));
      share = Math.max(overlay, share + (has(rest.splice(0, 1)) - share) * progress);
    }
    return share;
  }

  override dispose(): void {
    this.stop(false);
    super.dispose();
  }

  /** @internal Piping a node in cuts to it. */
  override connect(source: BaseNode): void {
    this.checkFeeds([source]);
    this.cut(source);
  }

  /** @internal A missing picture is transparent, but a faulty one stops the output, as it would alone. */
  override describeFrom(above: readonly (Description | undefined)[]): Description {
    const error = above.find((input) => input?.error)?.error;
    return error ? { error } : super.describeFrom(above);
  }

  /** @internal */
  protected describe([first, ...rest]: Inputs): Description {
    const { frameSize: size, fit } = this;
    let image = first && fitted(first, size, fit);
    const outputs: Output[] = [];
    for (const { effect, progress } of this.steps) {
      const extras = rest.splice(0, effect.nodes.length);
      const to = rest.shift();
      if (!to) continue;
      const moment = effect.at(
        progress,
        size,
        image ?? fitted(undefined, size, fit),
        fitted(to, size, fit),
        extras,
      );
      image = moment.image;
      outputs.push(...(moment.outputs ?? []));
    }
    return { image, outputs };
  }

  private checkFeeds(nodes: readonly unknown[]): void {
    this.checkUsable();
    for (const node of nodes) {
      checkNode(node);
      this.checkFeed(node);
    }
  }

  private cut(node: BaseNode): true {
    this.stop(false);
    this.wire([], [node]);
    return true;
  }

  private start(step: Step, node: BaseNode, signal?: AbortSignal): Promise<boolean> {
    const [first, ...rest] = this.inputs;
    const steps = [...this.steps, step];
    const inputs = [first, ...rest, ...step.effect.nodes, node];
    if (steps.length > MAX_STEPS) {
      const { effect, progress } = steps.shift()!;
      const oldest = inputs.splice(0, effect.nodes.length + 2);
      inputs.unshift(oldest.at(progress < 0.5 ? 0 : -1));
    }
    this.wire(steps, inputs);

    return new Promise((resolve) => {
      const abandon = (): void => this.abandon();
      signal?.addEventListener('abort', abandon);
      const settle = (finished: boolean): void => {
        signal?.removeEventListener('abort', abandon);
        resolve(finished);
      };
      this.run(step, settle);
    });
  }

  private run(step: Step, settle?: Running['settle']): void {
    // Each flush reads the clock too. The timer is for when nothing else is moving.
    const timer = step.clock === 'real' ? setInterval(this.tick, TICK_MS) : undefined;
    this.running = { step, settle, timer };
    this.context.renderer.updaters.add(this.tick);
    this.tick();
  }

  private readonly tick = (): void => {
    const running = this.running!;
    const { step } = running;
    const { clock } = step;
    if (!this.current) return this.abandon();
    if (clock === 'manual') return;
    if (clock !== 'real' && clock.disposed) return this.advance(1);
    const { image, error } = this.current.resolve();
    const now = clock === 'real' ? performance.now() / 1e3 : frameTimeOf(clock);
    if (now === undefined || (running.start === undefined && !image && !error)) return;
    // A movie that loops or is rewound holds the switch up no more than one that plays on.
    running.start =
      (running.start ?? now - step.progress * step.duration) + Math.min(0, now - (running.last ?? now));
    running.last = now;
    // Timestamps are whole microseconds, so the frame that should end it may fall just short.
    const elapsed = now - running.start;
    this.advance(elapsed + 2e-6 >= step.duration ? 1 : elapsed / step.duration);
  };

  private advance(progress: number): void {
    const { step } = this.running!;
    if (progress === step.progress) return;
    step.progress = progress;
    if (progress < 1) return this.updateParameters();
    this.wire([], [this.current]);
    this.stop(true);
  }

  /** Goes back to the picture that the running switch started from. A switch that it interrupted goes on from there. */
  private abandon(): void {
    const { nodes } = this.running!.step.effect;
    this.wire(this.steps.slice(0, -1), this.inputs.slice(0, -1 - nodes.length));
    this.stop(false);
    if (this.steps.length) this.run(this.steps.at(-1)!);
  }

  private stop(finished: boolean): void {
    clearInterval(this.running?.timer);
    this.context.renderer.updaters.delete(this.tick);
    this.running?.settle?.(finished);
    this.running = undefined;
  }

  private wire(steps: Step[], nodes: readonly (BaseNode | undefined)[]): void {
    for (const input of this.inputs) if (input) this.disconnect(input);
    this.steps = steps;
    this.inputs.splice(0, Infinity, ...nodes.map(() => undefined));
    nodes.forEach((node, input) => node && super.connect(node, input));
  }
}
