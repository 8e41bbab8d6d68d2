import { GraphNode, type Description, type Inputs } from '../../core/index.js';
import { checkOptions } from '../../base/params.js';
import { Backlog } from './backlog.js';
import {
  RAW_FRAME_OPTIONS,
  rawOutput,
  type RawFrame,
  type RawFrameOptions,
  type RawSettings,
} from '../../readback/raw-frames.js';

/** What a {@link FrameSink} emits. */
export interface FrameSinkEvents {
  /** In order. The bytes are the listener's to keep. `timestamp` is the source frame's, in microseconds. */
  frame: [frame: RawFrame & { readonly timestamp: number }];
}

/** Hands each frame that reaches it to the application as RGBA, I420 or NV12, without blocking on the GPU. */
export class FrameSink extends GraphNode<FrameSinkEvents> {
  private readonly settings: RawSettings;
  private readonly backlog = new Backlog();
  private droppedFrames = 0;

  constructor(options: RawFrameOptions = {}) {
    super('FrameSink', 1);
    this.settings = checkOptions('FrameSink', RAW_FRAME_OPTIONS, options);
  }

  /** How many frames were left out because too many were still on their way, or the context was lost. */
  get dropped(): number {
    return this.droppedFrames;
  }

  /** Resolves once every frame in the graph so far has been handed over. Await it to pace a fast source. */
  async flush(): Promise<void> {
    this.checkUsable();
    this.context?.renderer.flush(true);
    await this.backlog.drained();
  }

  /** @internal */
  override get isSink(): boolean {
    return true;
  }

  /** @internal */
  protected describe([image]: Inputs): Description {
    if (!image) return {};
    const context = this.context!;
    const output = rawOutput(context, image, this.settings, (read, time) => {
      if (this.backlog.isFull) return void this.droppedFrames++;
      const timestamp = Math.round(time * 1e6);
      this.backlog
        .add(this.settings.size ?? image.fullSize, read(), (frame) =>
          context.guard(() => this.emit('frame', { ...frame, timestamp })),
        )
        // A readback fails only when its context is lost or disposed, which the context announces.
        .catch(() => this.droppedFrames++);
    });
    return { image, outputs: [output] };
  }
}
