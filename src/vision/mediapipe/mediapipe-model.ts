import type { Abortable } from '../../base/abort.js';
import { argumentError, coded, disposedError, type FramepipeError } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import { checkOptions, optional, slowCall, type ParamSpecs } from '../../base/params.js';
import { absoluteUrl } from '../../base/url.js';
import { isFileInput, readWholeFile, type FileInput } from '../../media/bytes/whole-file.js';
import type { ModelInput, VisionModel } from '../model.js';
import { Host } from './host.js';
import type { RuntimeFiles, StartRequest } from './serve.js';

/** Where MediaPipe and its model are served. Nothing else is fetched. */
export interface MediaPipeOptions {
  /** The address of a copy of the folder of `@mediapipe/tasks-vision`, or those of the three files that are used. */
  runtime: string | URL | RuntimeFiles;
  /** The model's file: its address or its bytes. */
  model: FileInput;
  /** What the model runs on. Default `CPU`, which leaves the GPU to the graph. */
  delegate?: 'CPU' | 'GPU';
}

/** Which of MediaPipe's tasks a model is for. */
export interface MediaPipeTask<Result> extends Pick<StartRequest, 'task' | 'method' | 'options'> {
  /** What messages call it. */
  readonly name: string;
  readonly inputSize: number | Size;
  /** Makes the model's file into one that the task takes. */
  adapt?(file: Uint8Array): Uint8Array;
  /** From what `method` returned, as plain data. Each of `confidenceMasks` is `{ width, height, data }`. */
  read(result: never, input: Pick<ModelInput, 'width' | 'height'>): Result;
}

function isRuntime(value: unknown): value is MediaPipeOptions['runtime'] {
  const { bundle, loader, binary } = Object(value) as Partial<RuntimeFiles>;
  const isText = (each: unknown): boolean => typeof each === 'string';
  return isText(value) || value instanceof URL || [bundle, loader, binary].every(isText);
}

const OPTIONS = {
  runtime: optional("a folder's address, or { bundle, loader, binary }", isRuntime),
  model: optional("a file's address or bytes", isFileInput),
  delegate: { type: 'choice', options: ['CPU', 'GPU'], default: 'CPU' },
} as const satisfies ParamSpecs;

const MAX_MODEL_BYTES = 2 ** 28;

function filesOf(runtime: MediaPipeOptions['runtime']): RuntimeFiles {
  const whole = (path: string): string =>
    absoluteUrl(path, globalThis.document?.baseURI ?? globalThis.location?.href);
  if (typeof runtime !== 'string' && !(runtime instanceof URL))
    return { bundle: whole(runtime.bundle), loader: whole(runtime.loader), binary: whole(runtime.binary) };
  const folder = String(runtime).replace(/\/?$/, '/');
  const wasm = `${folder}wasm/vision_wasm_internal`;
  return filesOf({ bundle: `${folder}vision_bundle.js`, loader: `${wasm}.js`, binary: `${wasm}.wasm` });
}

/** A model that MediaPipe runs, in a worker wherever it can. It loads on first need, and any number of nodes may share it. */
export class MediaPipeModel<Result> implements VisionModel<Result> {
  readonly inputSize: number | Size;
  private readonly request: Omit<StartRequest, 'weights'>;
  private readonly file: FileInput;
  private readonly life = new AbortController();
  private weights?: Uint8Array;
  private host?: Host;
  private starting?: Promise<Host>;

  /** @internal */
  constructor(
    private readonly task: MediaPipeTask<Result>,
    options: MediaPipeOptions,
  ) {
    const { runtime, model, delegate } = checkOptions(task.name, OPTIONS, options);
    if (!runtime || !model)
      throw argumentError(
        `${task.name} needs { runtime, model }. Pass the addresses at which you serve them.`,
      );
    this.inputSize = task.inputSize;
    this.file = model;
    this.request = {
      files: filesOf(runtime),
      delegate,
      task: task.task,
      method: task.method,
      options: task.options,
    };
  }

  // Vue wraps only plain-tagged objects in proxies, which cannot be posted to a worker.
  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  /** Fetches and starts it ahead of its first frame. After a failure, it tries again. */
  load(options: Abortable = {}): Promise<void> {
    return slowCall('load', {}, options, async () => void (await this.started()));
  }

  /** Aborting a run stops MediaPipe, which may have hung. The next run starts it again. */
  run(input: ModelInput, options: Abortable = {}): Promise<Result> {
    return slowCall('run', {}, options, async (_, signal) => {
      const host = await this.started();
      const stop = (cause: unknown): void =>
        this.stop(host, coded(cause, 'MODEL_FAILED', `${this.task.name} was stopped. Run it again.`));
      const abort = (): void => stop('A run was aborted.');
      signal?.addEventListener('abort', abort);
      const { data, width, height, timestamp = 0 } = input;
      const result = await host
        .send({ input: { data, width, height, timestamp } })
        .catch((cause: unknown) => {
          stop(cause);
          throw cause;
        })
        .finally(() => signal?.removeEventListener('abort', abort));
      return this.task.read(result as never, input);
    });
  }

  /** Ends its worker. */
  dispose(): void {
    this.life.abort();
    this.host?.stop(disposedError(this.task.name));
  }

  private async started(): Promise<Host> {
    if (this.life.signal.aborted) throw disposedError(this.task.name);
    return (this.starting ??= this.start());
  }

  private async start(): Promise<Host> {
    const { signal } = this.life;
    try {
      const reading = { name: `${this.task.name}'s model`, adapters: {}, maxBytes: MAX_MODEL_BYTES, signal };
      this.weights ??= await readWholeFile(this.file, reading);
      if (signal.aborted) throw disposedError(this.task.name);
      const host = (this.host = new Host({
        ...this.request,
        weights: this.task.adapt?.(this.weights) ?? this.weights,
      }));
      await host.start();
      return host;
    } catch (cause) {
      const error = signal.aborted ? disposedError(this.task.name) : (cause as FramepipeError);
      this.stop(this.host, error);
      throw error;
    }
  }

  private stop(host: Host | undefined, failure: FramepipeError): void {
    host?.stop(failure);
    if (host === this.host) this.host = this.starting = undefined;
  }
}
