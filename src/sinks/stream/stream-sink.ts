import { premultiply } from '../../base/geometry.js';
import { checkOptions, type ParamSpecs } from '../../base/params.js';
import { tickSteadily } from '../../media/time/ticker.js';
import type { Description, Inputs, TargetOutput } from '../../core/index.js';
import { CanvasOutlet, leavesByCanvas } from '../frames/canvas-outlet.js';
import { RawSink } from '../frames/raw-sink.js';
import { FRAMING, inFrame, type Framing } from '../../readback/framing.js';
import type { RawFrame, RawSettings } from '../../readback/raw-frames.js';
import { createTrackWriter, type TrackWriter } from './track-writer.js';

/** For a {@link StreamSink}. Without `size` its frames follow the picture's. */
export interface StreamSinkOptions extends Framing {
  /** While frames come less often than this, the last one is sent again, with nothing drawn. */
  frameRate?: number;
}

const OPTIONS = {
  ...FRAMING,
  frameRate: { type: 'number', default: undefined, limits: [0.01, 240] },
} as const satisfies ParamSpecs;

/** A frame is not given up on until it is this many frames late, or an uneven source would be doubled. */
const PATIENCE = 0.5;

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
  private readonly life = new AbortController();
  /** How many places for a frame have gone by since the last that was drawn. */
  private missed = 0;
  private isRepeating = false;
  /** The newest timestamp, of a frame or a repeat. */
  private sent = -Infinity;
  private readonly outlet: CanvasOutlet;
  private last = { timestamp: -Infinity, drawnAt: 0 };

  constructor(options: StreamSinkOptions = {}) {
    super('StreamSink', 1);
    const { frameRate, ...framing } = checkOptions('StreamSink', OPTIONS, options);
    const [red, green, blue] = premultiply(framing.background);
    this.writer = createTrackWriter(!!frameRate);
    this.settings = { ...framing, ...this.writer.coding, colorSpace: 'srgb', background: [red, green, blue] };
    this.outlet = new CanvasOutlet(this.writer.canvas);
    this.track = this.writer.track;
    this.stream = new MediaStream([this.track]);
    if (frameRate) tickSteadily(3 * frameRate, this.life.signal, () => this.repeat(1e6 / frameRate));
  }

  /** Ends the track. */
  override dispose(): void {
    super.dispose();
    this.life.abort();
    this.writer.close();
  }

  /** @internal */
  protected override describe(inputs: Inputs): Description {
    const [image] = inputs;
    const context = this.context!;
    if (!image || !leavesByCanvas(context)) return super.describe(inputs);
    const receive: TargetOutput['receive'] = (picture, time) => {
      if (this.disposed || !context.gpu.device.alive) return;
      this.outlet.paint(context, picture);
      this.writer.writeCanvas(this.timestampOf(time));
    };
    const recipe = inFrame(context, image, this.settings);
    return { image, outputs: [{ kind: 'target', recipe, everyFrame: true, receive }] };
  }

  /** @internal */
  protected handOn(frame: RawFrame, timestamp: number): void {
    this.writer.write(frame, timestamp);
  }

  /** @internal Keeps the source's timestamp unless that would not advance, as after a seek or a change of parameter. */
  protected override timestampOf(time: number): number {
    const { last } = this;
    const [own, drawnAt] = [super.timestampOf(time), Math.round(performance.now() * 1e3)];
    const timestamp =
      own > this.sent ? own : Math.max(this.sent + 1, last.timestamp + drawnAt - last.drawnAt);
    this.last = { timestamp, drawnAt };
    this.missed = 0;
    return (this.sent = timestamp);
  }

  /** `period` is in microseconds. */
  private repeat(period: number): void {
    const { timestamp, drawnAt } = this.last;
    const missed = Math.floor((performance.now() * 1e3 - drawnAt) / period - PATIENCE);
    if (missed <= this.missed || timestamp === -Infinity || this.isRepeating) return;
    const at = (this.sent = Math.round(timestamp + missed * period));
    this.missed = missed;
    this.isRepeating = true;
    // Behind any frame that is still being read back.
    void this.backlog.add([0, 0], Promise.resolve(), () => {
      this.isRepeating = false;
      if (!this.disposed) this.writer.repeat(at);
    });
  }
}
