import { SoundPlayback } from '../sound/sound-playback.js';
import { PlaybackClock, sleep } from '../time/playback-clock.js';
import type { PlaybackSettings } from '../time/playback-settings.js';
import type { BackendHost, PlayableFile } from './backend.js';
import type { FrameStream } from './frame-stream.js';
import type { MovieFrame } from './movie-frame.js';

/** A loop's next lap starts decoding this long before it is due, in seconds of real time. */
const LAP_LEAD_SECONDS = 0.5;
/** A late frame is shown after all if nothing has been for this long. */
const UNSHOWN_MS = 100;
/** It is also shown if the page sat idle this long waiting for it, since skipping it would gain nothing. */
const IDLE_MS = 4;
/** When the network or the decoder has fallen this far behind, the clock goes back to wait for it. */
const STARVED_SECONDS = 0.25;

/** How far playback has got, in seconds of the current lap. */
export interface Place {
  /** When the last frame that was shown begins. */
  shown: number;
  /** When the first frame that has not been taken begins. */
  next: number;
  now: number;
}

/** The streams that playback reads. They outlive it. */
export interface Laps {
  prepareNext(): void;
  startNext(): FrameStream;
}

/** Shows frames on time, with one set of settings. Its clock runs on through the laps of a loop. */
export class Playback {
  private readonly settings: PlaybackSettings;
  private readonly clock: PlaybackClock;
  private sound?: SoundPlayback;
  /** What the clock shows at the start of this lap. */
  private lap = 0;
  private starved = 0;
  private shownAt = -Infinity;
  /** The newest frame, if it was skipped. It is shown should no other follow. */
  private skipped?: MovieFrame;

  /** It keeps `place` up to date, until `signal` aborts. */
  constructor(
    private readonly file: PlayableFile,
    private readonly host: BackendHost,
    private readonly place: Place,
    private readonly signal: AbortSignal,
  ) {
    this.settings = host.settings();
    this.clock = new PlaybackClock(place.now, this.settings.playbackRate);
    signal.addEventListener('abort', () => {
      place.now = Math.min(this.clock.now - this.lap, file.frameIndex.duration);
      this.sound?.stop();
      this.takeSkipped()?.close();
    });
    this.startSound(place.now);
  }

  /** Follows new settings. It gives false if they need another `Playback`. */
  adjust(): boolean {
    const { loop, playbackRate } = this.host.settings();
    return loop === this.settings.loop && playbackRate === this.clock.rate;
  }

  /** Whether it reached the end. */
  async run(first: FrameStream, laps: Laps): Promise<boolean> {
    const { clock, place, signal } = this;
    const { duration } = this.file.frameIndex;
    for (let stream = first; !signal.aborted;) {
      if (this.settings.loop && duration - place.next < LAP_LEAD_SECONDS * clock.rate) laps.prepareNext();
      const askedAt = performance.now();
      const frame = await stream.peek().catch(async (error: unknown) => {
        await this.holdLastFrame(place.next);
        throw error;
      });
      const waited = performance.now() - askedAt;
      await (frame ? clock.reach(this.lap + frame.time, signal) : this.holdLastFrame(duration));
      if (signal.aborted) break;
      if (frame) await this.present(stream.take(frame), waited);
      else if (!this.settings.loop) return true;
      else {
        stream = laps.startNext();
        this.lap += duration;
        Object.assign(place, { shown: -Infinity, next: 0 });
      }
    }
    return false;
  }

  /** `waited` is how many milliseconds the frame took to come. */
  private async present(frame: MovieFrame, waited: number): Promise<void> {
    const { clock, place, lap } = this;
    const isLate = (): boolean => clock.now > lap + frame.end;
    place.next = frame.end;
    this.takeSkipped()?.close();
    this.starved = Math.max(0, this.starved + waited / 1e3 - (frame.end - frame.time) / clock.rate);
    if (this.starved > STARVED_SECONDS && isLate()) {
      // What has been heard is not played again.
      const heard = Math.min(clock.now, this.sound?.queuedUntil ?? 0);
      clock.now = lap + frame.time;
      this.starved = 0;
      this.startSound(heard);
    }
    if (frame.time <= place.shown) frame.close();
    else if (isLate() && waited < IDLE_MS && performance.now() - this.shownAt < UNSHOWN_MS)
      this.skipped = frame;
    else {
      this.show(frame);
      // Playback that is behind must still let the frame be drawn, and the page breathe.
      if (isLate() && waited < IDLE_MS) await sleep(0, this.signal);
    }
  }

  private holdLastFrame(until: number): Promise<void> {
    const skipped = this.takeSkipped();
    if (skipped) this.show(skipped);
    return this.clock.reach(this.lap + until, this.signal);
  }

  private show(frame: MovieFrame): void {
    this.place.shown = frame.time;
    this.shownAt = performance.now();
    this.host.show(frame);
  }

  private takeSkipped(): MovieFrame | undefined {
    const { skipped } = this;
    this.skipped = undefined;
    return skipped;
  }

  private startSound(from: number): void {
    this.sound?.stop();
    this.sound = new SoundPlayback(this.host.sound, this.clock, from);
  }
}
