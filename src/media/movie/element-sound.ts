import { coded } from '../../base/errors.js';
import { borrowElement, returnElement, unlockListeners } from '../sound/output.js';
import type { PlaybackClock } from '../time/playback-clock.js';
import type { BackendHost } from './backend.js';
import type { MovieFile } from './movie-file.js';

/** The clock is put right when it is this far from the element, whose own time is coarse. */
const DRIFT_SECONDS = 0.04;

/** Does the job of `Sound` with an `<audio>` element, for where WebCodecs cannot decode the sound. */
export class ElementSound {
  /** The clock's position up to which sound has been played. */
  queuedUntil: number;
  private readonly audio = borrowElement('audio');
  private readonly stopper = new AbortController();
  /** What the clock shows at the start of this lap. */
  private lap = 0;
  private readonly unlock = (): void =>
    void (this.audio.paused && !this.audio.ended && this.playFrom(this.clock.now));

  constructor(
    private readonly file: MovieFile,
    private readonly host: BackendHost,
    private readonly clock: PlaybackClock,
    from: number,
  ) {
    this.queuedUntil = from;
    this.audio.src = file.mediaUrl();
    this.audio.playbackRate = clock.rate;
    this.audio.addEventListener('timeupdate', () => this.steerClock(), { signal: this.stopper.signal });
    this.adjust();
    unlockListeners.add(this.unlock);
    void this.run(from);
  }

  adjust(): void {
    const { volume, muted } = this.host.settings();
    if (!this.stopper.signal.aborted) Object.assign(this.audio, { volume, muted });
  }

  stop(): void {
    if (this.stopper.signal.aborted) return;
    this.stopper.abort();
    unlockListeners.delete(this.unlock);
    returnElement(this.audio);
  }

  private async run(from: number): Promise<void> {
    const { duration } = this.file.frameIndex;
    const { signal } = this.stopper;
    this.lap = Math.floor(from / duration) * duration;
    for (let next = from; ; next = this.lap + duration) {
      await this.clock.reach(next, signal);
      if (next > from) this.lap = next;
      if (signal.aborted || (this.lap && !this.host.settings().loop)) return;
      this.playFrom(next);
    }
  }

  private playFrom(position: number): void {
    const { audio, file, host } = this;
    const { signal } = this.stopper;
    audio.currentTime = file.start + Math.max(0, position - this.lap);
    audio.play().then(
      () => signal.aborted || host.soundBlocked(false),
      (error: Error) => {
        if (signal.aborted || error.name === 'AbortError') return;
        if (error.name === 'NotAllowedError') host.soundBlocked(true);
        else
          host.warn(
            coded(error, 'UNSUPPORTED', `The sound of ${file.name} cannot be decoded here. Use AAC or Opus.`),
          );
      },
    );
  }

  private steerClock(): void {
    const { audio, clock } = this;
    if (audio.paused || audio.seeking) return;
    const heard = (this.queuedUntil = this.lap + audio.currentTime - this.file.start);
    if (Math.abs(heard - clock.now) > DRIFT_SECONDS * clock.rate) clock.now = heard;
  }
}
