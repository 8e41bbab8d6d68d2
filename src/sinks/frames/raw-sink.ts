import { GraphNode, type Description, type Inputs } from '../../core/index.js';
import { rawOutput, type RawFrame, type RawSettings } from '../../readback/raw-frames.js';
import { Backlog } from './backlog.js';

/** A sink that reads each frame back without blocking on the GPU, and hands them on in order. */
export abstract class RawSink<Events = unknown> extends GraphNode<Events> {
  /** @internal */
  protected readonly backlog = new Backlog();
  /** @internal */
  protected abstract readonly settings: RawSettings;
  private droppedFrames = 0;

  /** How many frames were left out because too many were still on their way, or the context was lost. */
  get dropped(): number {
    return this.droppedFrames;
  }

  /** @internal */
  override get isSink(): boolean {
    return true;
  }

  /** @internal In microseconds, for a frame that is drawn now. */
  protected timestampOf(time: number): number {
    return Math.round(time * 1e6);
  }

  /** @internal */
  protected abstract handOn(frame: RawFrame, timestamp: number): void;

  /** @internal */
  protected describe([image]: Inputs): Description {
    if (!image) return {};
    const context = this.context!;
    const output = rawOutput(context, image, this.settings, (read, time) => {
      if (this.backlog.isFull) return void this.droppedFrames++;
      const timestamp = this.timestampOf(time);
      this.backlog
        .add(this.settings.size ?? image.fullSize, read(), (frame) => {
          if (!this.disposed) context.guard(() => this.handOn(frame, timestamp));
        })
        // A readback fails only when its context is lost or disposed, which the context announces.
        .catch(() => this.droppedFrames++);
    });
    return { image, outputs: [output] };
  }
}
