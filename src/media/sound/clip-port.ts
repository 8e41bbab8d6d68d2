import type { FramepipeError } from '../../base/errors.js';
import type { PcmSource } from './pcm.js';
import { SoundPort } from './sound-port.js';
import type { ClipState } from './sound-state.js';

/** Times this close are the same. Matroska rounds to milliseconds. */
const ROUNDING = 1e-3;

/** Whatever has a transport, as its sound sees it. */
export interface ClipHost {
  /** The frame on show. */
  shown(): { readonly time: number; readonly end: number };
  loops(): boolean;
  /** Whether `frames()` is running. */
  isStepping(): boolean;
  /** The browser has begun to refuse the sound. */
  blocked(): void;
  /** The sound has failed, which need not stop a picture. */
  warn(error: FramepipeError): void;
}

/** For a movie that is decoded for its picture alone. */
export function silentPort(): ClipPort {
  const port = new ClipPort('Movie', undefined, {
    shown: () => ({ time: 0, end: 0 }),
    loops: () => false,
    isStepping: () => false,
    blocked: () => {},
    warn: () => {},
  });
  port.volume = 0;
  return port;
}

/** The port of sound that plays, pauses and seeks: a movie's, a `Sound`'s or a timeline's. */
export class ClipPort extends SoundPort {
  /** Set while it plays. */
  clock?: { readonly now: number; readonly rate: number };
  /** The time that the last seek asked for. */
  sought = 0;
  isBlocked = false;
  /** Kept, so that it is reported once and not at every play. */
  private fault?: FramepipeError;

  constructor(
    name: string,
    readonly source: PcmSource | undefined,
    private readonly host: ClipHost,
  ) {
    super(name, () => source && this.stateOf(source));
    this.volume = 1;
  }

  get loop(): boolean {
    return this.host.loops();
  }

  /** Says whether the browser is refusing to play it. */
  block(isBlocked: boolean): void {
    const isNews = isBlocked && !this.isBlocked;
    this.isBlocked = isBlocked;
    if (isNews) this.host.blocked();
  }

  override fail(error: FramepipeError): void {
    super.fail(error);
    this.host.warn(this.fault?.message === error.message ? this.fault : (this.fault = error));
  }

  private stateOf(source: PcmSource): ClipState {
    const { clock, sought, loop, host } = this;
    const now = clock?.now;
    const { time, end } = now === undefined ? host.shown() : { time: now, end: now };
    return {
      kind: 'clip',
      source,
      time,
      end: end < source.duration - ROUNDING ? end : Infinity,
      position: sought > time && sought < end ? sought : time,
      rate: clock?.rate ?? 0,
      isStepping: host.isStepping(),
      loop,
    };
  }
}
