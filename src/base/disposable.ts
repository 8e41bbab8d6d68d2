import { Emitter } from './emitter.js';
import { disposedError } from './errors.js';

/** An emitter that refuses to be used once it has been disposed. */
export abstract class DisposableEmitter<Events> extends Emitter<Events> {
  /** @internal */
  protected isDisposed = false;

  /** `name` is what messages call it. */
  protected constructor(readonly name: string) {
    super();
  }

  get disposed(): boolean {
    return this.isDisposed;
  }

  /** @internal */
  checkUsable(): void {
    if (this.isDisposed) throw disposedError(this.name);
  }
}
