import { disposedError, FramepipeError, show } from '../base/errors.js';
import { EXACT } from '../media/time/search.js';
import { TIMING, type ClipOptions, type ClipSource } from './clip-options.js';
import { keyframeTimeOf, sourceTimeOf, type Cut } from './cut.js';

/** A timeline, as its clips see it. */
export interface ClipHost {
  duration(): number;
  /** Checks the options for a clip, and changes nothing. */
  check(source: ClipSource, options: object, replaced: Clip): Cut;
  /** Adds a clip, just in front of another. */
  insert(cut: Cut, after: Clip): Clip;
  remove(clip: Clip): void;
  /** `isLook` if only its layer's options have changed. */
  changed(isLook: boolean): void;
}

/** One source's place in a {@link Timeline}, as `timeline.add` gives it. */
export class Clip {
  private isRemoved = false;

  /** @internal */
  constructor(
    /** @internal */
    public cut: Cut,
    private readonly host: ClipHost,
  ) {}

  // Vue wraps only plain-tagged objects in proxies.
  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  get source(): ClipSource {
    return this.cut.source;
  }

  /** The options that are set, always with `at`. Frozen: change them with `set`. */
  get params(): Readonly<ClipOptions> {
    return this.cut.options;
  }

  /** When it begins in the timeline. */
  get at(): number {
    return this.cut.at;
  }

  /** When it ends in the timeline. */
  get end(): number {
    const { at, end } = this.cut;
    return end < Infinity ? end : Math.max(at, this.host.duration());
  }

  get duration(): number {
    return this.end - this.at;
  }

  /** True after `remove`. */
  get removed(): boolean {
    return this.isRemoved;
  }

  /**
   * Moves, trims or restyles it, or throws and changes nothing. `undefined` restores a default. Unless it loops, a new
   * `to` takes the place of its `duration`, and the other way round.
   */
  set(changes: ClipOptions): this {
    this.checkUsable();
    checkObject('Clip.set', changes);
    const { params, host } = this;
    const endsAnew = (changes.to ?? changes.duration) !== undefined && !(changes.loop ?? params.loop);
    const kept = endsAnew ? { ...params, to: undefined, duration: undefined } : params;
    this.cut = host.check(this.source, { ...kept, ...changes }, this);
    host.changed(Object.keys(changes).every((name) => !(name in TIMING) && name !== 'mask'));
    return this;
  }

  /** Cuts it in two at a time of the timeline's, and gives the second part. Keyframes run on across the cut. */
  split(time: number): Clip {
    this.checkUsable();
    const { cut, params, at, end, host, source } = this;
    const refuse = (problem: string): never => {
      throw new FramepipeError('INVALID_ARGUMENT', `split's time is ${show(time)}. ${problem}.`);
    };
    if (!(typeof time === 'number' && time > at + EXACT && time < end - EXACT))
      refuse(`It must be within the clip, from ${at} to ${end}`);
    const middle = sourceTimeOf(cut, time);
    const loops = params.loop && cut.to < Infinity;
    if (loops && middle > cut.from + EXACT) refuse('A loop can be split only where it starts again');
    const isTrimmed = !loops && params.duration === undefined && cut.end < Infinity;
    const first = isTrimmed ? { to: middle } : { duration: time - at };
    const second = {
      at: time,
      from: loops || !cut.players.length ? params.from : middle,
      ...(!isTrimmed && cut.end < Infinity && { duration: end - time, to: loops ? params.to : undefined }),
      keyframeOffset: keyframeTimeOf(cut, time),
    };
    const before = host.check(source, { ...params, ...first, fadeOut: undefined }, this);
    const after = host.check(
      source,
      { ...params, ...second, fadeIn: undefined, transition: undefined },
      this,
    );
    const added = host.insert(after, this);
    this.cut = before;
    host.changed(false);
    return added;
  }

  /** Takes it out of its timeline for good. Its source lives on, and the other clips stay where they are. */
  remove(): void {
    if (this.isRemoved) return;
    this.isRemoved = true;
    this.host.remove(this);
  }

  private checkUsable(): void {
    if (this.isRemoved) throw disposedError('clip');
  }
}

export function checkObject(call: string, options: unknown): void {
  if (typeof options === 'object' && options) return;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `${call} was given ${show(options)}. Pass an object of options.`,
  );
}
