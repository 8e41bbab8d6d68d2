import { EventEmitter } from 'eventemitter3';

/** `Events` maps each event's name to its arguments. */
type Listener<Events, Name extends keyof Events> = (...args: Extract<Events[Name], unknown[]>) => void;

export class Emitter<Events> {
  private readonly events = new EventEmitter();

  // Vue wraps only plain-tagged objects in proxies, and the graph relies on identity.
  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  on<Name extends keyof Events & string>(event: Name, listener: Listener<Events, Name>): this {
    this.events.on(event, listener as () => void);
    return this;
  }

  once<Name extends keyof Events & string>(event: Name, listener: Listener<Events, Name>): this {
    this.events.once(event, listener as () => void);
    return this;
  }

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
