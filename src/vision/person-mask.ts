import { checkOptions, defaultsOf, type Params, type ParamSpecs } from '../base/params.js';
import {
  build,
  stored,
  Version,
  type Description,
  type Framebuffer,
  type GraphNode,
  type HistoryBuffer,
  type Recipe,
  type TextureProvider,
} from '../core/index.js';
import { refineMask } from '../filters/background/refine-mask.js';
import { followMask } from './follow-mask.js';
import { bytesOfMask, type MaskData } from './mask-data.js';
import type { VisionModel } from './model.js';
import { ModelRunner, RUN_OPTIONS, type RunOptions, type SmallFrame } from './model-runner.js';
import { isRead } from './wiring.js';

/** For {@link personMask}. */
export interface PersonMaskOptions extends RunOptions {
  /** A mask this many seconds older than the frame covers everything. It starts to at half that. Default 1. */
  maxAge?: number;
  /** Whether it goes through `refineMask`. If not, it has the size of the model's input. Default true. */
  refine?: boolean;
}

const OPTIONS = {
  ...RUN_OPTIONS,
  maxAge: { type: 'number', default: 1, limits: [0.001, 3600] },
  refine: { type: 'boolean', default: true },
} as const satisfies ParamSpecs;

/** A new mask waits this long for a frame to go with. Only a picture that has stopped is drawn again for it. */
const STILL_MS = 250;
/** Frames age a mask even if their timestamps stand still. */
const FASTEST_FRAME_RATE = 240;

/** A grey mask, white on the person, for each frame that is piped into it. With no fresh answer it is black. */
export class PersonMask extends ModelRunner<MaskData> {
  private latest?: Omit<SmallFrame, 'framebuffer'> & { readonly planes: readonly Framebuffer[] };
  /** The frame that had been drawn when the latest mask came, until it is drawn again. */
  private arrivedAt?: number;
  private redraw?: ReturnType<typeof setTimeout>;
  private readonly buffers: HistoryBuffer[] = [];
  private readonly version = new Version();
  private readonly provider: TextureProvider = {
    version: this.version,
    origin: this,
    fetch: ({ plane = 0 }, cache) =>
      this.latest?.planes[plane]!.retain() ?? cache.upload([1, 1], 'r8', { data: new Uint8Array(1) }),
  };

  /** @internal */
  constructor(
    node: GraphNode,
    model: VisionModel<MaskData>,
    private readonly options: Params<typeof OPTIONS>,
  ) {
    super('personMask', node, model, options);
  }

  /** @internal */
  protected override get isNeeded(): boolean {
    return isRead(this);
  }

  /** @internal */
  protected override accept(mask: MaskData, { framebuffer, ...frame }: SmallFrame): void {
    const data = bytesOfMask(this.name, mask);
    const { cache, device } = this.context.gpu;
    const answer = device.use(() => cache.upload([mask.width, mask.height], 'r8', { data }));
    this.release();
    this.latest = { ...frame, planes: [framebuffer.retain(), answer] };
    this.arrivedAt = this.serial;
    this.redraw = setTimeout(() => this.present(), STILL_MS);
  }

  /** @internal */
  protected override present(): void {
    if (this.arrivedAt !== this.serial) return;
    this.arrivedAt = undefined;
    this.version.touch();
    this.context.renderer.schedule();
  }

  /** @internal */
  protected override forget(): void {
    this.release();
    for (const buffer of this.buffers) buffer.clear();
  }

  /** @internal */
  protected override describeOwn(image: Recipe, now: Recipe): Description {
    const { maxAge, refine } = this.options;
    const { colorSpace, precision } = this.context;
    const plane = (index: number): Recipe =>
      stored({ name: this.name, size: now.size, content: 'data', provider: this.provider, plane: index });
    const coarse = followMask({ now, seen: plane(0), mask: plane(1) }, (time) => this.ageAt(time), maxAge);
    if (!refine) return { image: coarse };
    const { definition } = refineMask;
    const histories = { buffers: this.buffers, asked: 0, outputs: [] };
    const tools = { histories, colorSpace, precision };
    return {
      ...build(definition, defaultsOf(definition.params!), [image, coarse], tools),
      outputs: histories.outputs,
    };
  }

  private ageAt(time: number): number {
    const { latest } = this;
    return latest
      ? Math.max(Math.abs(time - latest.time), (this.serial - latest.serial) / FASTEST_FRAME_RATE)
      : 0;
  }

  private release(): void {
    clearTimeout(this.redraw);
    this.latest?.planes.forEach((plane) => plane.release());
    this.latest = undefined;
  }
}

/**
 * The person in a node's frames, as a mask for `backgroundBlur`, `replaceBackground` or `cutout`.
 *
 * Frames never wait for the model: its latest mask is moved along with the person, and what they may have left is
 * covered. The model rests while the mask leads to no sink. A capture or a `transcode` waits for its own frame's mask.
 */
export function personMask(
  node: GraphNode,
  model: VisionModel<MaskData>,
  options: PersonMaskOptions = {},
): PersonMask {
  return new PersonMask(node, model, checkOptions('personMask', OPTIONS, options));
}
