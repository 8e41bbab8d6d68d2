import { FramepipeError } from './errors.js';

/** Options of a slow call. */
export interface Abortable {
  /** Aborting it rejects the call with `ABORTED`. */
  signal?: AbortSignal;
}

/** Rejects as soon as `signal` aborts. A result that arrives after that goes to `discard`. */
export function abortable<T>(
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
  discard?: (late: T) => void,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void =>
      reject(new FramepipeError('ABORTED', 'The call was aborted by its signal.', { cause: signal?.reason }));
    if (signal?.aborted) return abort();
    signal?.addEventListener('abort', abort);
    void work()
      .then((result) => (signal?.aborted ? discard?.(result) : resolve(result)), reject)
      .finally(() => signal?.removeEventListener('abort', abort));
  });
}

/** `AbortSignal.any`, which older browsers lack. It listens to all of them until one aborts, so see that one does. */
export function anySignal(...signals: (AbortSignal | undefined)[]): AbortSignal {
  const any = new AbortController();
  for (const signal of signals) {
    if (signal?.aborted) any.abort(signal.reason);
    signal?.addEventListener('abort', () => any.abort(signal.reason), { signal: any.signal });
  }
  return any.signal;
}

/** Rejects with `ABORTED` if `work` takes longer than this, and leaves no timer behind. */
export function withinTime<T>(milliseconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), milliseconds);
  return abortable(timeout.signal, () => work(timeout.signal)).finally(() => clearTimeout(timer));
}
