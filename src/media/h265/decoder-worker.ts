import { coded, disposedError, type FramepipeError } from '../../base/errors.js';
import type { PlanarFrame } from '../decode/decoder.js';
import type { DecodeRequest, DecodeResult, TimedPicture } from './decode-run.js';
import type { WorkerRequest } from './worker.js';

/** The WASM decoder in a worker of its own. */
export class DecoderWorker {
  private readonly waiting: { resolve(result: DecodeResult): void; reject(error: FramepipeError): void }[] =
    [];
  private readonly spares: ArrayBuffer[] = [];
  private runs = 0;
  private failure?: FramepipeError;

  private constructor(private readonly worker: Worker) {
    worker.onmessage = ({ data }: MessageEvent<DecodeResult>) => this.waiting.shift()?.resolve(data);
    worker.onerror = ({ message }) =>
      this.stop(coded(message, 'DECODE_FAILED', 'The H.265 decoder stopped. Open the source again.'));
  }

  static async start(): Promise<DecoderWorker> {
    // A file of its own suits a strict content security policy. But a script on a CDN may not start one, and
    // not every bundler copies it, so the same code is also at hand as text.
    const worker = await whenReady(
      () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
    )
      .catch(async () => {
        const { default: InlineWorker } = await import('./worker.js?worker&inline');
        return whenReady(() => new InlineWorker());
      })
      .catch((cause: unknown) => {
        const remedy =
          "It needs workers and WebAssembly with SIMD; a content security policy must allow 'wasm-unsafe-eval', and workers from 'self' or blob:.";
        throw coded(cause, 'UNSUPPORTED', `The H.265 decoder could not start. ${remedy}`);
      });
    return new DecoderWorker(worker);
  }

  /** Names a new stream, for `decode` and `closeRun`. */
  openRun(): number {
    return this.runs++;
  }

  /** Takes over the request's bytes. Results come in the order of their requests. */
  decode(
    run: number,
    { bytes, timestamp, restarts, isOpenKey, isDue }: DecodeRequest,
  ): Promise<DecodeResult> {
    return this.send({ bytes, timestamp, restarts, isOpenKey, isDue, run, spares: this.spares.splice(0) });
  }

  closeRun(run: number): void {
    void this.send({ run, closes: true, timestamp: 0, spares: [] });
  }

  /** Closing the frame lets its buffer be filled again. */
  frameOf({ format, width, height, data, timestamp }: TimedPicture): PlanarFrame {
    const close = (): void => void this.spares.push(data.buffer);
    return { format, codedWidth: width, codedHeight: height, timestamp, data, close };
  }

  dispose(): void {
    this.stop(disposedError('H.265 decoder'));
  }

  private send(request: WorkerRequest): Promise<DecodeResult> {
    const result = new Promise<DecodeResult>((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting.push({ resolve, reject });
      this.worker.postMessage(request, [...request.spares, ...(request.bytes ? [request.bytes.buffer] : [])]);
    });
    // Requests are sent ahead, and those of a run that is given up are never waited for.
    result.catch(() => {});
    return result;
  }

  private stop(reason: FramepipeError): void {
    this.failure ??= reason;
    this.worker.terminate();
    for (const waiter of this.waiting.splice(0)) waiter.reject(reason);
  }
}

function whenReady(create: () => Worker): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = create();
    const refuse = (reason: string): void => {
      worker.terminate();
      reject(new Error(reason));
    };
    worker.onmessage = ({ data }: MessageEvent<string>) =>
      data === 'ready' ? resolve(worker) : refuse(data);
    worker.onerror = ({ message }) => refuse(message ?? 'The worker did not load.');
  });
}
