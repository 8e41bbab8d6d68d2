import type { PlaybackClock } from '../time/playback-clock.js';
import type { ClipPort } from './clip-port.js';
import { ELEMENT_DRIFT_SECONDS, ElementRoute } from './element-route.js';
import type { FileSound } from './file-sound.js';
import { borrowElement, returnElement, unlockListeners } from './output.js';

/** Does the job of `BufferPlayer` with an `<audio>` element, for where WebCodecs cannot decode the sound. */
export class ElementPlayer {
  /** The clock's position up to which sound has been played. */
  queuedUntil: number;
  private readonly audio = borrowElement('audio');
  private readonly stopper = new AbortController();
  /** What the clock shows at the start of this lap. */
  private lap = 0;
  private readonly unlock = (): void =>
    void (this.audio.paused && !this.audio.ended && this.playFrom(this.clock.now));

  constructor(
    private readonly file: FileSound,
    private readonly port: ClipPort,
    private readonly clock: PlaybackClock,
    from: number,
  ) {
    const { signal } = this.stopper;
    this.queuedUntil = from;
    this.audio.src = file.url.href;
    this.audio.playbackRate = clock.rate;
    this.audio.addEventListener('timeupdate', () => this.steerClock(), { signal });
    new ElementRoute(this.audio, port, signal);
    unlockListeners.add(this.unlock);
    void this.run(from);
  }

  stop(): void {
    if (this.stopper.signal.aborted) return;
    this.stopper.abort();
    unlockListeners.delete(this.unlock);
    returnElement(this.audio);
  }

  private async run(from: number): Promise<void> {
    const { duration } = this.file;
    const { signal } = this.stopper;
    this.lap = Math.floor(from / duration) * duration;
    for (let next = from; ; next = this.lap + duration) {
      await this.clock.reach(next, signal);
      if (next > from) this.lap = next;
      if (signal.aborted || (this.lap && !this.port.loop)) return;
      this.playFrom(next);
    }
  }

  private playFrom(position: number): void {
    const { audio, file, port } = this;
    const { signal } = this.stopper;
    audio.currentTime = file.start + Math.max(0, position - this.lap);
    audio.play().then(
      () => signal.aborted || port.block(false),
      (error: Error) => {
        if (signal.aborted || error.name === 'AbortError') return;
        if (error.name === 'NotAllowedError') port.block(true);
        else port.fail(file.refusal(error));
      },
    );
  }

  private steerClock(): void {
    const { audio, clock } = this;
    if (audio.paused || audio.seeking) return;
    const heard = (this.queuedUntil = this.lap + audio.currentTime - this.file.start);
    if (Math.abs(heard - clock.now) > ELEMENT_DRIFT_SECONDS * clock.rate) clock.now = heard;
  }
}
