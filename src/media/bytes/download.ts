import { FramepipeError } from '../../base/errors.js';
import { fetchOk } from '../fetch.js';
import type { BlockCache } from './block-cache.js';

/** A remote file, and what its server's answers have shown. */
export interface RemoteFile {
  readonly url: string;
  /** How many seconds the server may stay silent. */
  readonly timeout: number;
  readonly cache: BlockCache;
  size?: number;
  /** Unset until the first answer. */
  hasRanges?: boolean;
}

export function silenceError(url: string, seconds: number): FramepipeError {
  const message = `${url.slice(0, 200)} sent nothing for ${seconds} s. Check the server and the network.`;
  return new FramepipeError('TIMED_OUT', message);
}

/** One request, which fills the cache up to where it is wanted. */
export class Download {
  isOver = false;
  private target = 0;
  private readonly stopper = new AbortController();
  private readonly waiters: { resolve(): void; reject(reason: unknown): void }[] = [];
  private resume?: () => void;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly file: RemoteFile,
    /** Where the next bytes to come belong. */
    public position: number,
  ) {
    this.run().then(
      () => this.stop(),
      (reason: unknown) => this.stop(reason),
    );
  }

  get isAwaited(): boolean {
    return this.waiters.length > 0;
  }

  extendTo(target: number): void {
    this.target = Math.max(this.target, target);
    this.resume?.();
  }

  /** Resolves when more has come, or when it is over. */
  progress(): Promise<void> {
    return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
  }

  stop(failure?: unknown): void {
    this.isOver = true;
    clearTimeout(this.timer);
    this.stopper.abort();
    this.resume?.();
    this.wake(failure);
  }

  private async run(): Promise<void> {
    const { file } = this;
    const headers = file.hasRanges === false ? undefined : { Range: `bytes=${this.position}-` };
    const response = await this.inTime(fetchOk(file.url, this.stopper.signal, { headers }));
    this.learnFrom(response);
    const body = response.status === 416 ? undefined : response.body?.getReader();
    while (body && !this.isOver) {
      const { value } = await this.inTime(body.read());
      if (!value) break;
      file.cache.write(this.position, value);
      this.position += value.length;
      this.wake();
      if (this.position < this.target) continue;
      if (file.hasRanges || this.position === file.size) return;
      // Asking again would mean starting from the first byte.
      await new Promise<void>((resolve) => (this.resume = resolve));
    }
    if (!this.isOver) file.size ??= this.position;
  }

  private learnFrom({ status, headers, type }: Response): void {
    // Lengths count encoded bytes. Another origin hides that it has encoded them, but does not do so to a range.
    const isEncoded = (headers.get('Content-Encoding') ?? 'identity') !== 'identity';
    this.file.hasRanges = status === 206 && !isEncoded;
    if (status !== 206) this.position = 0;
    if (isEncoded || status === 416 || (status !== 206 && type === 'cors')) return;
    const total = /\/(\d+)/.exec(headers.get('Content-Range') ?? '')?.[1];
    const length = headers.get('Content-Length');
    if (total ?? length) this.file.size ??= total ? Number(total) : this.position + Number(length);
  }

  private inTime<Result>(answer: Promise<Result>): Promise<Result> {
    const { url, timeout } = this.file;
    this.timer = setTimeout(() => this.stop(silenceError(url, timeout)), timeout * 1e3);
    return answer.finally(() => clearTimeout(this.timer));
  }

  private wake(failure?: unknown): void {
    for (const waiter of this.waiters.splice(0))
      if (failure) waiter.reject(failure);
      else waiter.resolve();
  }
}
