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
