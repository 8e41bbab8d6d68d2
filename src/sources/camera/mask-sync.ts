import {
  contextOf,
  drawn,
  GraphNode,
  stored,
  type Content,
  type Description,
  type Framebuffer,
  type Inputs,
  type Recipe,
  type Source,
  type SourceOptions,
  type TargetOutput,
  type TextureProvider,
} from '../../core/index.js';
import { checkOptions, type ParamSpecs } from '../../base/params.js';
import { FrameHolder } from '../frames/frame-holder.js';

/** For a {@link MaskSync}. */
export interface MaskSyncOptions extends SourceOptions {
  /** How many frames wait on the GPU for their masks. Default 16, and at most 240. */
  maxFrames?: number;
}

/** What a {@link MaskSync} emits. */
export interface MaskSyncEvents {
  /** A mask came after its frame had stopped waiting, or names a frame that never was. In microseconds. */
  late: [mask: { timestamp: number }];
}

const OPTIONS = {
  maxFrames: { type: 'integer', default: 16, limits: [1, 240] },
} as const satisfies ParamSpecs;

interface Held {
  readonly framebuffer: Framebuffer;
  readonly content: Content;
  readonly timestamp: number;
}

/**
 * Pairs each frame (input 0) with the mask of the same timestamp (input 1). `image` and `mask` change together
 * and only then, so a mask that is late or never comes freezes the picture instead of uncovering it.
 */
export class MaskSync extends GraphNode<MaskSyncEvents> {
  /** The newest frame that has its mask. */
  readonly image: Source;
  /** That frame's mask. */
  readonly mask: Source;
  private readonly halves: readonly [Half, Half];
  private readonly maxFrames: number;
  /** For each input, what has no partner yet, oldest first. */
  private readonly waiting: readonly [Held[], Held[]] = [[], []];
  private readonly outputs = new WeakMap<Recipe, TargetOutput[]>();

  constructor({ context: given, ...options }: MaskSyncOptions = {}) {
    const { maxFrames } = checkOptions('MaskSync', OPTIONS, options);
    const context = contextOf({ context: given });
    super('MaskSync', 2, context);
    this.maxFrames = maxFrames;
    this.halves = [new Half('MaskSync.image', this), new Half('MaskSync.mask', this)];
    [this.image, this.mask] = this.halves;
  }

  override dispose(): void {
    super.dispose();
    this.contextLost();
    for (const half of this.halves) half.dispose();
  }

  /** @internal */
  override get isSink(): boolean {
    return true;
  }

  /** @internal */
  override contextLost(): void {
    for (const queue of this.waiting) release(queue.splice(0));
  }

  /** @internal */
  protected describe(inputs: Inputs): Description {
    return { outputs: inputs.flatMap((image, input) => (image ? [this.outputFor(image, input)] : [])) };
  }

  /** Reused, so that a change to one input does not deliver the other again. */
  private outputFor(image: Recipe, input: number): TargetOutput {
    const made = this.outputs.get(image) ?? [];
    this.outputs.set(image, made);
    const receive = (framebuffer: Framebuffer, time: number): void => {
      if (this.inputs[input])
        this.take(input, {
          framebuffer: framebuffer.retain(),
          content: image.content,
          timestamp: Math.round(time * 1e6),
        });
    };
    return (made[input] ??= { kind: 'target', recipe: drawn(image), everyFrame: true, receive });
  }

  private take(input: number, held: Held): void {
    const { timestamp } = held;
    const [frames, masks] = this.waiting;
    const own = this.waiting[input]!;
    // A change of parameter above draws the same frame again.
    if (own.at(-1)?.timestamp === timestamp) release(own.splice(-1));
    own.push(held);
    release(own.splice(0, Math.max(0, own.length - this.maxFrames)));

    const isPartner = (other: Held): boolean => other.timestamp === timestamp;
    if (frames.some(isPartner) && masks.some(isPartner)) {
      this.waiting.forEach((queue, index) => {
        release(queue.splice(0, queue.findIndex(isPartner)));
        this.halves[index]!.show(queue.shift()!);
      });
      // At once: a timer would be throttled in a hidden tab, and the next pair could overtake this one.
      this.context!.renderer.flush();
    } else if (own === masks && frames.some((frame) => frame.timestamp > timestamp)) {
      this.emit('late', { timestamp });
    }
  }
}

function release(helds: readonly Held[]): void {
  for (const { framebuffer } of helds) framebuffer.release();
}

/** One side of the latest pair. */
class Half extends FrameHolder<Pick<Recipe, 'size' | 'content'>> {
  constructor(name: string, pair: MaskSync) {
    super(name, { context: pair.context });
    this.origin = pair;
  }

  show({ framebuffer, content, timestamp }: Held): void {
    if (this.disposed) return framebuffer.release();
    const { size } = framebuffer.texture;
    // A listener could draw while only one side has changed.
    if (this.replace({ shape: { size, content }, time: timestamp / 1e6, planes: [framebuffer] }))
      this.context.renderer.later(() => this.resize(size));
  }

  protected imageOf(shape: Pick<Recipe, 'size' | 'content'>, provider: TextureProvider): Recipe {
    return stored({ name: this.name, ...shape, provider });
  }
}
