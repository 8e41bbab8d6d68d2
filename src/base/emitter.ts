import { EventEmitter } from 'eventemitter3';

/** A listener for one event. `Events` maps each event's name to its arguments. */
export type Listener<Events, Name extends keyof Events> = (...args: Extract<Events[Name], unknown[]>) => void;

export class Emitter<Events> {
  private readonly events = new EventEmitter();

  // Vue wraps only plain-tagged objects in proxies, and the graph relies on identity.
  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  /** Calls `listener` each time the event happens. */
  on<Name extends keyof Events & string>(event: Name, listener: Listener<Events, Name>): this {
    this.events.on(event, listener as () => void);
    return this;
  }

  /** Calls `listener` the next time only. */
  once<Name extends keyof Events & string>(event: Name, listener: Listener<Events, Name>): this {
    this.events.once(event, listener as () => void);
    return this;
  }

  /** Undoes `on` or `once`. */
  off<Name extends keyof Events & string>(event: Name, listener: Listener<Events, Name>): this {
    this.events.off(event, listener as () => void);
    return this;
  }

  /** Returns whether anybody listened. */
  protected emit<Name extends keyof Events & string>(
    event: Name,
    ...args: Extract<Events[Name], unknown[]>
  ): boolean {
    return this.events.emit(event, ...args);
  }

  protected removeAllListeners(): void {
    this.events.removeAllListeners();
  }
}
