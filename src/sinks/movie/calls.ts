import { abortable, type Abortable } from '../../base/abort.js';
import { coded, type FramepipeError } from '../../base/errors.js';
import { slowCall } from '../../base/params.js';

/** Runs a writer's calls so that a signal or disposal settles them at once, and so that their errors have codes. */
export class Calls {
  private readonly unsettled = new Set<(error: FramepipeError) => void>();

  /** `to` is where the movie goes. */
  constructor(private readonly to: unknown) {}

  /** A public call whose one option is `signal`. */
  run<T>(name: string, options: Abortable, work: (signal?: AbortSignal) => Promise<T>): Promise<T> {
    return slowCall(name, {}, options, (_, signal) => this.attempt(signal, () => work(signal)));
  }

  attempt<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.unsettled.add(reject);
      void abortable(signal, work)
        .then(resolve, (cause) => reject(this.explain(cause)))
        .finally(() => this.unsettled.delete(reject));
    });
  }

  rejectAll(error: FramepipeError): void {
    for (const reject of this.unsettled) reject(error);
  }

  explain(cause: unknown): FramepipeError {
    const name = typeof this.to === 'string' ? this.to : 'The movie';
    return coded(
      cause,
      'ENCODE_FAILED',
      `${name} could not be written. Check its target, or try another codec or size.`,
    );
  }
}
