import { resizeCanvas } from '../../core/canvas.js';
import { premultiply, wholeRect } from '../../core/geometry.js';
import type { Framebuffer } from '../../core/gpu/framebuffer.js';
import { GraphNode } from '../../core/graph/node.js';
import type { Description, Inputs } from '../../core/graph/vertex.js';
import { checkOptions, type Params } from '../../core/params.js';
import { drawn, stored } from '../../core/recipe/draw.js';
import type { TargetOutput, ViewOutput } from '../../core/render/output.js';
import { inFrame, FRAMING, type Framing } from '../frames/framing.js';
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
  private readonly framing: Params<typeof FRAMING>;
  private readonly writer: TrackWriter;
  private readonly canvas: OffscreenCanvas;
  private last = { timestamp: -Infinity, sentAt: 0 };

  constructor(options: StreamSinkOptions = {}) {
    super('StreamSink', 1);
    const framing = checkOptions('StreamSink', FRAMING, options);
    const [red, green, blue] = premultiply(framing.background);
    this.framing = { ...framing, background: [red, green, blue] };
    this.writer = createTrackWriter();
    this.canvas = new OffscreenCanvas(1, 1);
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

  /**
   * @internal A target hears of every frame with no timer, and never of one that was drawn only in part. A view
   * gets pixels out with no readback. So the target takes each frame, and wakes the view just to pass it on.
   */
  protected describe([image]: Inputs): Description {
    if (!image) return {};
    const { canvas } = this;
    const { renderer } = this.context!;
    const picture = inFrame(image, this.framing);
    const { size } = picture;
    let passing: Framebuffer | undefined;
    const frame = stored({
      name: this.name,
      size,
      content: 'opaque',
      fetch: () => ({ framebuffer: passing!.retain(), area: wholeRect(size) }),
    });
    const target: TargetOutput = {
      kind: 'target',
      recipe: picture,
      everyFrame: true,
      receive: (framebuffer, time) => {
        resizeCanvas(canvas, size);
        frame.stamp.markFrame(time);
        passing = framebuffer;
        renderer.flush();
        passing = undefined;
      },
    };
    const view: ViewOutput = {
      kind: 'view',
      recipe: drawn(frame),
      canvas,
      corner: [0, 0],
      rank: 0,
      get dormant() {
        return !passing;
      },
      check: () => undefined,
      shown: (time) => this.send(time),
    };
    return { image, outputs: [target, view] };
  }

  /** Keeps the source's timestamp unless that would not advance, as after a seek or a change of parameter. */
  private send(time: number): void {
    if (this.disposed) return;
    const { last } = this;
    const [own, sentAt] = [Math.round(time * 1e6), Math.round(performance.now() * 1e3)];
    const timestamp = own > last.timestamp ? own : last.timestamp + Math.max(1, sentAt - last.sentAt);
    this.last = { timestamp, sentAt };
    this.writer.write(this.canvas, timestamp);
  }
}
