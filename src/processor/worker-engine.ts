import { abortable, withinTime } from '../base/abort.js';
import { coded, disposedError, type FramepipeError } from '../base/errors.js';
import { createGenerator } from '../sinks/stream/track-writer.js';
import { readableOf } from '../sources/camera/track-frames.js';
import type { ProcessorStats } from './effect-graph.js';
import type { Engine } from './engine.js';
import { errorOf, type Command, type Greeting, type Reply, type Request } from './messages.js';

const START_TIMEOUT_MS = 60_000;

/** Frames go from the camera to the worker and from there to the track, and never through the page's thread. */
export class WorkerEngine<Effect> implements Engine<Effect> {
  private readonly waiting = new Map<
    number,
    { resolve(result: unknown): void; reject(error: FramepipeError): void }
  >();
  private requests = 0;
  private output?: MediaStreamTrack;

  private constructor(
    private readonly worker: Worker,
    private readonly port: MessagePort,
    private readonly report: (error: FramepipeError) => void,
  ) {
    port.onmessage = ({ data: { id, result, failure } }: MessageEvent<Reply>) => {
      if (id === undefined) return report(errorOf(failure!));
      if (failure) this.waiting.get(id)?.reject(errorOf(failure));
      else this.waiting.get(id)?.resolve(result);
      this.waiting.delete(id);
    };
  }

  /** Nothing, if this browser cannot run a graph or pass it frames in a worker. */
  static async open<Effect>(
    create: () => Worker,
    report: (error: FramepipeError) => void,
    signal: AbortSignal,
  ): Promise<WorkerEngine<Effect> | undefined> {
    const platform = globalThis as Record<string, unknown>;
    if (!platform.MediaStreamTrackProcessor || !platform.MediaStreamTrackGenerator) return;
    let worker: Worker | undefined;
    const greeted = (): Promise<MessagePort | null> =>
      new Promise((resolve, reject) => {
        worker = create();
        worker.addEventListener('message', ({ data }: MessageEvent<Greeting | undefined>) => {
          if (data?.framepipePort !== undefined) resolve(data.framepipePort);
        });
        worker.addEventListener('error', ({ message }) => reject(new Error(message ?? 'It was not found.')));
      });
    try {
      const port = await withinTime(START_TIMEOUT_MS, () => abortable(signal, greeted));
      if (port) return new WorkerEngine(worker!, port, report);
    } catch (cause) {
      const remedy = 'Check its address, and that it calls serveTrackProcessor.';
      const message = `The processor's worker did not start, so the graph runs on the page. ${remedy}`;
      if (!signal.aborted) report(coded(String(cause), 'LOAD_FAILED', message));
    }
    worker?.terminate();
  }

  async setEffect(effect: Effect): Promise<void> {
    await this.send({ kind: 'effect', effect });
  }

  async preload(): Promise<void> {
    await this.send({ kind: 'preload' });
  }

  process(track: MediaStreamTrack): MediaStreamTrack {
    if (!this.output) {
      const generator = (this.output = createGenerator()!);
      this.handOver({ kind: 'write', frames: generator.writable });
    }
    this.handOver({ kind: 'read', frames: readableOf(track)! });
    return this.output;
  }

  stats(): Promise<ProcessorStats> {
    return this.send({ kind: 'stats' }) as Promise<ProcessorStats>;
  }

  dispose(): void {
    this.output?.stop();
    this.port.close();
    this.worker.terminate();
    for (const waiter of this.waiting.values()) waiter.reject(disposedError('TrackProcessor'));
  }

  private handOver(command: Extract<Command, { frames: unknown }>): void {
    this.send(command, [command.frames]).catch(
      (error: FramepipeError) => error.code === 'DISPOSED' || this.report(error),
    );
  }

  private send(command: Command, transfer: Transferable[] = []): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const request: Request = { id: this.requests++, command };
      try {
        this.port.postMessage(request, transfer);
        this.waiting.set(request.id, { resolve, reject });
      } catch (cause) {
        reject(
          coded(cause, 'INVALID_ARGUMENT', 'The effect cannot be posted to the worker. Use plain data.'),
        );
      }
    });
  }
}
