import { FramepipeError, type ErrorCode } from '../../base/errors.js';
import { serve, type Reply, type Request, type Scope, type StartRequest } from './serve.js';

function explain(fault: ErrorCode, { files, task }: StartRequest): string {
  if (fault === 'MISSING_DEPENDENCY')
    return `MediaPipe did not load from ${files.bundle}. Serve the package's folder as runtime, after: npm install @mediapipe/tasks-vision`;
  if (fault === 'INVALID_MODEL')
    return `The model's file is not one for MediaPipe's ${task}. Check which it is.`;
  if (fault === 'UNSUPPORTED') return 'MediaPipe cannot start here. It needs WebGL2, and a worker or a page.';
  return `MediaPipe's ${task} failed. It starts again with the next run.`;
}

/** A global scope in which one task runs: a worker or, failing that, an empty frame. */
export class Host {
  failure?: FramepipeError;
  private readonly waiting: { resolve(result: unknown): void; reject(error: FramepipeError): void }[] = [];
  private port?: Worker | MessagePort;
  private release?: () => void;

  constructor(private readonly request: StartRequest) {}

  async start(): Promise<void> {
    try {
      await this.startIn(() => this.openWorker());
    } catch (error) {
      // Safari has WebGL in workers only since 17, and a content security policy may forbid them.
      if (this.failure || (error as FramepipeError).code !== 'UNSUPPORTED' || !globalThis.document)
        throw error;
      await this.startIn(() => this.openFrame());
    }
  }

  send(request: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.port!.postMessage(request);
      this.waiting.push({ resolve, reject });
    });
  }

  stop(failure: FramepipeError): void {
    this.failure ??= failure;
    this.release?.();
    for (const waiter of this.waiting.splice(0)) waiter.reject(failure);
  }

  private async startIn(open: () => Worker | MessagePort): Promise<void> {
    this.release?.();
    try {
      this.port = open();
    } catch (cause) {
      throw this.errorOf('UNSUPPORTED', String(cause));
    }
    this.port.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    await this.send({ start: this.request });
  }

  private receive(reply: Reply): void {
    const waiter = this.waiting.shift();
    if ('fault' in reply) waiter?.reject(this.errorOf(reply.fault, reply.cause));
    else waiter?.resolve(reply.result);
  }

  private errorOf(fault: ErrorCode, cause: string): FramepipeError {
    return new FramepipeError(fault, `${explain(fault, this.request)} (${cause})`, { cause });
  }

  /** MediaPipe's files are classic scripts. Made from text, the worker needs nothing of a bundler. */
  private openWorker(): Worker {
    const url = URL.createObjectURL(
      new Blob([`(${String(serve)})(self, self)`], { type: 'text/javascript' }),
    );
    this.release = () => URL.revokeObjectURL(url);
    const worker = new Worker(url);
    // Returning false keeps a refusal from the page's own error handler.
    worker.onerror = ({ message }) => (this.receive({ fault: 'UNSUPPORTED', cause: message }), false);
    this.release = () => (worker.terminate(), URL.revokeObjectURL(url));
    return worker;
  }

  private openFrame(): MessagePort {
    const frame = Object.assign(document.createElement('iframe'), { hidden: true });
    document.head.append(frame);
    const { port1, port2 } = new MessageChannel();
    this.release = () => (port1.close(), frame.remove());
    serve(frame.contentWindow as unknown as Scope, port2);
    return port1;
  }
}
