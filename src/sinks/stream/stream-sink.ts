import { premultiply } from '../../base/geometry.js';
import { checkOptions } from '../../base/params.js';
import { RawSink } from '../frames/raw-sink.js';
import { FRAMING, type Framing } from '../../readback/framing.js';
import type { RawFrame, RawSettings } from '../../readback/raw-frames.js';
import { createTrackWriter, type TrackWriter } from './track-writer.js';

/** For a {@link StreamSink}. Without `size` its frames follow the picture's. */
export type StreamSinkOptions = Framing;

/**
 * Makes a video track, for WebRTC, of what is piped into it. The track outlives any change to the graph, and
 * holds its last picture while the graph has none.
 */
export class StreamSink extends RawSink {
  /** The same track for the sink's whole life. */
  readonly track: MediaStreamTrack;
  /** Holds `track`. Add the microphone's to it. */
  readonly stream: MediaStream;
  /** @internal */
  protected readonly settings: RawSettings;
  private readonly writer: TrackWriter;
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
  protected handOn(frame: RawFrame, timestamp: number): void {
    this.writer.write(frame, timestamp);
  }

  /** @internal Keeps the source's timestamp unless that would not advance, as after a seek or a change of parameter. */
  protected override timestampOf(time: number): number {
    const { last } = this;
    const [own, drawnAt] = [super.timestampOf(time), Math.round(performance.now() * 1e3)];
    const timestamp = own > last.timestamp ? own : last.timestamp + Math.max(1, drawnAt - last.drawnAt);
    this.last = { timestamp, drawnAt };
    return timestamp;
  }
}
