import { checkOptions } from '../../base/params.js';
import {
  RAW_FRAME_OPTIONS,
  type RawFrame,
  type RawFrameOptions,
  type RawSettings,
} from '../../readback/raw-frames.js';
import { RawSink } from './raw-sink.js';

/** What a {@link FrameSink} emits. */
export interface FrameSinkEvents {
  /** In order. The bytes are the listener's to keep. `timestamp` is the source frame's, in microseconds. */
  frame: [frame: RawFrame & { readonly timestamp: number }];
}

/** Hands each frame that reaches it to the application as RGBA, I420 or NV12, without blocking on the GPU. */
export class FrameSink extends RawSink<FrameSinkEvents> {
  /** @internal */
  protected readonly settings: RawSettings;

  constructor(options: RawFrameOptions = {}) {
    super('FrameSink', 1);
    this.settings = checkOptions('FrameSink', RAW_FRAME_OPTIONS, options);
  }

  /** Resolves once every frame in the graph so far has been handed over. Await it to pace a fast source. */
  async flush(): Promise<void> {
    this.checkUsable();
    this.context?.renderer.deliverFrames();
    await this.backlog.drained();
  }

  /** @internal */
  protected handOn(frame: RawFrame, timestamp: number): void {
    this.emit('frame', { ...frame, timestamp });
  }
}
