import { argumentError, coded, show, type FramepipeError } from '../base/errors.js';
import { defaultsOf } from '../base/params.js';
import { postOrder } from '../base/traverse.js';
import { GraphNode, type BaseNode, type Context, type Description, type Inputs } from '../core/index.js';
import type { DecodedFrame } from '../media/frames/decoded-frame.js';
import type { Uploading } from '../media/frames/upload-target.js';
import { FRAMING } from '../readback/framing.js';
import type { FrameWriter } from '../sinks/stream/track-writer.js';
import { WriterSink } from '../sinks/stream/writer-sink.js';
import { unreadable } from '../sources/camera/connection.js';
import type { TrackFrame } from '../sources/camera/track-frames.js';
import { FrameSource } from '../sources/frame-source.js';
import { uploadingTo } from '../sources/frames/upload-target.js';
import { usesModel, type ModelStats, type ModelUser } from './model-user.js';

/** Gives the node to send for an effect. It may also `set` parameters, or load something first. */
export type ChooseEffect<Effect> = (effect: Effect) => GraphNode | Promise<GraphNode>;

/** Makes a graph below `camera`, once. It gives the node to send, or a function that picks one for each effect. */
export type BuildGraph<Effect = undefined> = (
  camera: GraphNode & { readonly context: Context },
) => GraphNode | ChooseEffect<Effect> | Promise<GraphNode | ChooseEffect<Effect>>;

/** What a {@link TrackProcessor} has done since it was started. Times are in seconds. */
export interface ProcessorStats {
  /** Where the graph runs. */
  readonly thread: 'page' | 'worker';
  readonly framesIn: number;
  readonly framesOut: number;
  /** From a frame's arrival to its leaving, over about the last ten. */
  readonly frameTime: number;
  readonly models: readonly (ModelStats & { readonly name: string })[];
}

/** Stands for whichever camera is in use. A model below it sees a change of camera as a change of wiring. */
class Inlet extends GraphNode {
  constructor(context: Context) {
    super('camera', 1, context);
  }

  override get context(): Context {
    return super.context!;
  }

  protected describe([image]: Inputs): Description {
    return { image };
  }
}

/** The frames of one camera. */
export class Inflow extends FrameSource {
  show(frame: DecodedFrame, timestamp?: number): void {
    try {
      this.feedDecoded(frame, timestamp);
    } finally {
      frame.close();
    }
  }
}

/** The user's graph, between a camera that can be changed and a sink. It is the same on a page and in a worker. */
export class EffectGraph<Effect> {
  readonly uploading: Uploading;
  private readonly camera: Inlet;
  private readonly watched = new WeakSet<ModelUser>();
  private choosing?: Promise<ChooseEffect<Effect>>;
  /** Counts the changes of effect, so that a slow one cannot overtake a later. */
  private changes = 0;
  private output?: GraphNode;
  private sink?: GraphNode;
  private drained?: () => Promise<void>;
  private inflow?: Inflow;
  private reading?: AbortController;
  private readonly counts = { framesIn: 0, framesOut: 0, frameTime: 0 };

  constructor(
    private readonly build: BuildGraph<Effect>,
    readonly context: Context,
    private readonly report: (error: FramepipeError) => void,
  ) {
    this.camera = new Inlet(context);
    this.uploading = uploadingTo(context, 'auto');
  }

  /** Nothing is sent from this call until an effect is in place: the one before may have shown the room. */
  async setEffect(effect: Effect): Promise<void> {
    const change = ++this.changes;
    this.connect(undefined);
    try {
      const choose = await (this.choosing ??= this.buildOnce().catch((error: unknown) => {
        // What it loads may be there next time.
        this.choosing = undefined;
        throw error;
      }));
      if (change !== this.changes) return;
      const output: unknown = await choose(effect);
      if (!(output instanceof GraphNode))
        throw argumentError(`createTrackProcessor's build gave ${show(output)}. Return the node to send.`);
      if (change === this.changes) this.connect(output);
    } catch (cause) {
      throw coded(cause, 'CALLBACK_FAILED', "createTrackProcessor's build threw. Fix it.");
    } finally {
      for (const user of this.modelUsers())
        if (!this.watched.has(user)) this.watched.add(user.on('error', this.report));
    }
  }

  async preload(): Promise<void> {
    await Promise.all(this.modelUsers().map((user) => user.preload()));
  }

  sendTo(sink: GraphNode): void {
    this.sink?.dispose();
    this.sink = sink;
    this.output?.pipe(sink);
  }

  writeTo(writer: FrameWriter): void {
    const counting: FrameWriter = {
      ...writer,
      write: (...frame) => (this.countOut(), writer.write(...frame)),
      writeCanvas: (timestamp) => (this.countOut(), writer.writeCanvas(timestamp)),
    };
    const sink = new WriterSink('TrackProcessor', counting, defaultsOf(FRAMING));
    this.drained = () => sink.drained();
    this.sendTo(sink);
  }

  countOut(): void {
    this.counts.framesOut++;
  }

  /** Lets go of the camera so far, and gives the source for the next. */
  changeCamera(): Inflow {
    this.reading?.abort();
    this.inflow?.dispose();
    return (this.inflow = new Inflow({ context: this.context, videoFrames: 'whole' }).addTarget(this.camera));
  }

  /** Changes to a camera whose frames come as they are asked for. */
  read(open: (signal: AbortSignal) => AsyncIterable<TrackFrame>): void {
    const inflow = this.changeCamera();
    const { signal } = (this.reading = new AbortController());
    const pump = async (frames: AsyncIterable<TrackFrame>): Promise<void> => {
      let before: Promise<void> | undefined;
      for await (const frame of frames) {
        if (signal.aborted) return frame.close();
        const sent = this.draw(() => inflow.show(frame, frame.timestamp));
        // One frame is drawn while the last is read back. A slow machine then skips frames, and adds no delay.
        await before;
        before = sent;
      }
    };
    pump(open(signal)).catch((cause: unknown) => signal.aborted || this.report(unreadable(cause)));
  }

  /** Draws at once the frame that `push` brings. It resolves when that has left. */
  draw(push: () => void): Promise<void> {
    const { counts } = this;
    const arrivedAt = performance.now();
    counts.framesIn++;
    push();
    this.context.renderer.deliverFrames();
    return Promise.resolve(this.drained?.()).then(() => {
      const seconds = (performance.now() - arrivedAt) / 1e3;
      counts.frameTime += (seconds - counts.frameTime) / Math.min(counts.framesIn, 10);
    });
  }

  stats(thread: ProcessorStats['thread']): ProcessorStats {
    return {
      thread,
      ...this.counts,
      models: this.modelUsers().map(({ name, stats }) => ({ name, ...stats })),
    };
  }

  /** Disposes every node that the camera feeds. */
  dispose(): void {
    this.changes++;
    this.reading?.abort();
    for (const node of [this.sink, ...this.nodes(), this.inflow]) node?.dispose();
  }

  private async buildOnce(): Promise<ChooseEffect<Effect>> {
    const built = await this.build(this.camera);
    return typeof built === 'function' ? built : () => built;
  }

  private connect(output: GraphNode | undefined): void {
    if (this.sink) this.output?.removeTarget(this.sink);
    this.output = output;
    if (this.sink) output?.pipe(this.sink);
  }

  private nodes(): BaseNode[] {
    return postOrder<BaseNode>([this.camera], ({ readers }) => readers);
  }

  private modelUsers(): ModelUser[] {
    return this.nodes().filter(usesModel);
  }
}
