import { premultiply } from '../../base/geometry.js';
import { GraphNode, type Description, type Inputs } from '../../core/index.js';
import { checkOptions } from '../../base/params.js';
import { Backlog } from '../frames/backlog.js';
import { FRAMING, type Framing } from '../../readback/framing.js';
import { rawOutput, type RawSettings } from '../../readback/raw-frames.js';
import { createTrackWriter, type TrackWriter } from './track-writer.js';

/** For a {@link StreamSink}. Without `size` its frames follow the picture's. */
export type StreamSinkOptions = Framing;

/**
 * Makes a video track, for WebRTC, of what is piped into it. The track outlives any change to the graph, and
 * holds its last picture while the graph has none.
 */
export class StreamSink extends GraphNode {
  /** The same track for the sink's whole life. */
  readonly track: MediaStreamTrack;
  /** Holds `track`. Add the microphone's to it. */
  readonly stream: MediaStream;
  private readonly settings: RawSettings;
  private readonly writer: TrackWriter;
  private readonly backlog = new Backlog();
  private last = { timestamp: -Infinity, drawnAt: 0 };

  constructor(options: StreamSinkOptions = {}) {
    super('StreamSink', 1);
    const framing = checkOptions('StreamSink', FRAMING, options);
    const [red, green, blue] = premultiply(framing.background);
    this.writer = createTrackWriter();
    this.settings = { ...framing, ...this.writer.coding, background: [red, green, blue] };
    this.track = this.writer.track;
    this.stream = new MediaStream([this.track]);
  }

  /** Ends the track. */
  override dispose(): void {
    super.dispose();
    this.writer.close();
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
      if (this.backlog.isFull) return;
      const timestamp = this.nextTimestamp(time);
      this.backlog
        .add(this.settings.size ?? image.fullSize, read(), (frame) => {
          if (!this.disposed) context.guard(() => this.writer.write(frame, timestamp));
        })
        // A readback fails only when its context is lost or disposed, which the context announces.
        .catch(() => undefined);
    });
    return { image, outputs: [output] };
  }

  /** Keeps the source's timestamp unless that would not advance, as after a seek or a change of parameter. */
  private nextTimestamp(time: number): number {
    const { last } = this;
    const [own, drawnAt] = [Math.round(time * 1e6), Math.round(performance.now() * 1e3)];
    const timestamp = own > last.timestamp ? own : last.timestamp + Math.max(1, drawnAt - last.drawnAt);
    this.last = { timestamp, drawnAt };
    return timestamp;
  }
}
