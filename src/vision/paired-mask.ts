import { checkOptions, type Params } from '../base/params.js';
import type { GraphNode } from '../core/index.js';
import { refineMask } from '../filters/background/refine-mask.js';
import { MaskSync } from '../sources/camera/mask-sync.js';
import { FrameSource } from '../sources/frame-source.js';
import { bytesOfMask, type MaskData } from './mask-data.js';
import type { VisionModel } from './model.js';
import { ModelRunner, RUN_OPTIONS, type RunOptions, type SmallFrame } from './model-runner.js';
import { isRead } from './wiring.js';

/** The frames that a model has answered, each with its own mask. */
export class PairedMask extends ModelRunner<MaskData> {
  /** The newest frame that has its mask. */
  readonly image: GraphNode;
  /** That frame's mask, refined. */
  readonly mask: GraphNode;
  private readonly masks: FrameSource;
  private readonly sync: MaskSync;

  /** @internal */
  constructor(node: GraphNode, model: VisionModel<MaskData>, options: Params<typeof RUN_OPTIONS>) {
    super('pairedPersonMask', node, model, options);
    const { context } = this;
    this.sync = node.pipe(new MaskSync({ context }), 0);
    this.masks = new FrameSource({ context }).addTarget(this.sync, 1);
    this.image = this.sync.image;
    this.mask = this.sync.mask.pipe(this.image.pipe(refineMask()));
  }

  override dispose(): void {
    super.dispose();
    for (const node of [this.mask, this.sync, this.masks]) node.dispose();
  }

  /** @internal */
  protected override get isNeeded(): boolean {
    return isRead(this.image);
  }

  /** @internal */
  protected override accept(mask: MaskData, { time }: SmallFrame): void {
    const bytes = bytesOfMask(this.name, mask);
    const shape = { format: 'GREY', codedWidth: mask.width, codedHeight: mask.height } as const;
    this.masks.push(bytes, { ...shape, timestamp: Math.round(time * 1e6) });
    this.context.renderer.deliverFrames();
  }
}

/**
 * Like {@link personMask}, but through a `MaskSync`: filter its `image` by its `mask`. Each frame has its own mask
 * exactly, so frames come at the model's rate and after its delay, and stop if it does.
 */
export function pairedPersonMask(
  node: GraphNode,
  model: VisionModel<MaskData>,
  options: RunOptions = {},
): PairedMask {
  const specs = { ...RUN_OPTIONS, frameRate: { ...RUN_OPTIONS.frameRate, default: 1000 } };
  return new PairedMask(node, model, checkOptions('pairedPersonMask', specs, options));
}
