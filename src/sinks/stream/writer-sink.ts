import { premultiply } from '../../base/geometry.js';
import type { Params } from '../../base/params.js';
import { tickSteadily } from '../../media/time/ticker.js';
import type { Description, Inputs, TargetOutput } from '../../core/index.js';
import { CanvasOutlet, leavesByCanvas } from '../frames/canvas-outlet.js';
import { RawSink } from '../frames/raw-sink.js';
import { inFrame, type FRAMING } from '../../readback/framing.js';
import type { RawFrame, RawSettings } from '../../readback/raw-frames.js';
import type { FrameWriter } from './track-writer.js';

/** A frame is not given up on until it is this many frames late, or an uneven source would be doubled. */
const PATIENCE = 0.5;

/** Hands each frame to a writer, by a canvas or as bytes, with timestamps that always advance. */
export class WriterSink extends RawSink {
  /** @internal */
  protected readonly settings: RawSettings;
  private readonly life = new AbortController();
  /** How many places for a frame have gone by since the last that was drawn. */
  private missed = 0;
  private isRepeating = false;
  /** The newest timestamp, of a frame or a repeat. */
  private sent = -Infinity;
  private readonly outlet: CanvasOutlet;
  private last = { timestamp: -Infinity, drawnAt: 0 };

  /** @internal */
  constructor(
    name: string,
    private readonly writer: FrameWriter,
    framing: Params<typeof FRAMING>,
    frameRate?: number,
  ) {
    super(name, 1);
    const [red, green, blue] = premultiply(framing.background);
    this.settings = { ...framing, ...this.writer.coding, colorSpace: 'srgb', background: [red, green, blue] };
    this.outlet = new CanvasOutlet(this.writer.canvas);
    if (frameRate) tickSteadily(3 * frameRate, this.life.signal, () => this.repeat(1e6 / frameRate));
  }

  /** Ends the track. */
  override dispose(): void {
    super.dispose();
    this.life.abort();
    this.writer.close();
  }

  /** @internal Resolves once all that has been drawn has been written. */
  drained(): Promise<void> {
    return this.backlog.drained();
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
