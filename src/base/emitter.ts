import { argumentError, show } from './errors.js';

/** A listener for one event. `Events` maps each event's name to its arguments. */
export type Listener<Events, Name extends keyof Events> = (...args: Extract<Events[Name], unknown[]>) => void;

interface Subscription {
  readonly event: string;
  readonly listener: unknown;
  readonly isOnce?: boolean;
}

export class Emitter<Events> {
  /** Replaced and never changed, so a listener may add or remove others while it is called. */
  private subscriptions: readonly Subscription[] = [];

  // Vue wraps only plain-tagged objects in proxies, and the graph relies on identity.
  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  /** Calls `listener` each time the event happens. */
  on<Name extends keyof Events & string>(event: Name, listener: Listener<Events, Name>): this {
    return this.subscribe({ event, listener });
  }

  /** Calls `listener` the next time only. */
  once<Name extends keyof Events & string>(event: Name, listener: Listener<Events, Name>): this {
    return this.subscribe({ event, listener, isOnce: true });
  }

  /** Undoes `on` or `once`. */
  off<Name extends keyof Events & string>(event: Name, listener: Listener<Events, Name>): this {
    this.subscriptions = this.subscriptions.filter(
      (each) => each.event !== event || each.listener !== listener,
    );
    return this;
  }

  /** Returns whether anybody listened. */
  protected emit<Name extends keyof Events & string>(
    event: Name,
    ...args: Extract<Events[Name], unknown[]>
  ): boolean {
    const due = this.subscriptions.filter((each) => each.event === event);
    for (const called of due) {
      if (called.isOnce) this.subscriptions = this.subscriptions.filter((each) => each !== called);
      (called.listener as Listener<Events, Name>)(...args);
    }
    return due.length > 0;
  }

  protected removeAllListeners(): void {
    this.subscriptions = [];
  }

  private subscribe(subscription: Subscription): this {
    const { listener } = subscription;
    if (typeof listener !== 'function')
      throw argumentError(`${show(listener)} is not a listener. Pass a function.`);
    this.subscriptions = [...this.subscriptions, subscription];
    return this;
  }
}
