import { coded, type FramepipeError } from '../../base/errors.js';
import type { Picture } from './picture.js';
import type { WorkerRequest } from './serve.js';

/** A started worker, and the requests that it has yet to answer. */
class Connection {
  private readonly waiting: {
    resolve(picture: Picture | null): void;
    reject(error: FramepipeError): void;
  }[] = [];
  failure?: FramepipeError;

  constructor(private readonly worker: Worker) {
    worker.onmessage = ({ data }: MessageEvent<Picture | null>) => this.waiting.shift()?.resolve(data);
    worker.onerror = ({ message }) =>
      this.stop(coded(message, 'DECODE_FAILED', 'The H.265 decoder stopped. Open the source again.'));
  }

  send(request: WorkerRequest): Promise<Picture | null> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting.push({ resolve, reject });
      this.worker.postMessage(request, request.spares);
    });
  }

  stop(failure?: FramepipeError): void {
    this.failure ??= failure;
    this.worker.terminate();
    for (const waiter of this.waiting.splice(0)) {
      if (failure) waiter.reject(failure);
      else waiter.resolve(null);
    }
  }
}

interface Member {
  readonly connecting: Promise<Connection>;
  connection?: Connection;
  streams: number;
}

/** One stream's share of a worker. */
export interface Lease {
  /** Gives null for a damaged picture. Answers come in the order of their requests. */
  decode(request: Omit<WorkerRequest, 'stream'>): Promise<Picture | null>;
  release(): void;
}

/** Spreads streams over a bounded number of workers. Each ends with its last stream. */
export class WorkerPool {
  private members: Member[] = [];
  private streams = 0;

  constructor(
    private readonly start: () => Promise<Worker>,
    private readonly size: () => number,
  ) {}

  async lease(): Promise<Lease> {
    const member = this.choose();
    const stream = this.streams++;
    member.streams++;
    const connection = await member.connecting.catch((error: unknown) => {
      this.remove(member);
      throw error;
    });
    member.connection = connection;
    let isReleased = false;
    return {
      decode: async (request) => (isReleased ? null : connection.send({ ...request, stream })),
      release: () => {
        if (isReleased) return;
        isReleased = true;
        if (--member.streams) return void connection.send({ stream, spares: [] }).catch(() => {});
        this.remove(member);
        connection.stop();
      },
    };
  }

  private choose(): Member {
    this.members = this.members.filter(({ connection }) => !connection?.failure);
    if (this.members.length < this.size())
      this.members.push({ connecting: this.start().then((worker) => new Connection(worker)), streams: 0 });
    return this.members.reduce((idlest, each) => (each.streams < idlest.streams ? each : idlest));
  }

  private remove(member: Member): void {
    this.members = this.members.filter((each) => each !== member);
  }
}
