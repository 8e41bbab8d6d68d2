import { coded, type FramepipeError } from '../../base/errors.js';
import type { AlphaVideo } from '../alpha-video.js';

/** `<video>` tells of the time about four times a second. */
const TIMEUPDATE_SECONDS = 0.25;

export interface MediaHost {
  open(signal: AbortSignal): Promise<AlphaVideo>;
  /** The video has come or gone, or has begun to move. */
  changed(): void;
  fire(...events: string[]): void;
}

/** One load of a source, with the states and events that `<video>` gives it. */
export class MediaState {
  video?: AlphaVideo;
  error: FramepipeError | null = null;
  paused = true;
  ended = false;
  /** Whether it has played or been sought, which takes the poster away. */
  hasMoved = false;
  /** Where the newest seek is going, until it gets there. */
  seekingTo?: number;
  private loading?: Promise<AlphaVideo>;
  private readonly lifetime = new AbortController();

  constructor(private readonly host: MediaHost) {}

  get started(): boolean {
    return !!this.loading;
  }

  /** Its failure is an `error` event too, so nobody has to catch it. */
  load(): Promise<AlphaVideo> {
    if (!this.loading) {
      this.host.fire('loadstart');
      this.loading = this.host.open(this.lifetime.signal).then((video) => this.adopt(video));
      this.loading.catch((error: unknown) => this.fail(error));
    }
    return this.loading;
  }

  /** Resolves when it plays, or if it was paused or replaced before it could. */
  async play(): Promise<void> {
    if (this.error) throw this.error;
    const loading = this.load();
    const wasPaused = this.paused;
    this.paused = this.ended = false;
    if (wasPaused) this.host.fire('play');
    try {
      const video = await loading;
      if (this.paused) return;
      this.move();
      await video.play();
      if (wasPaused && !this.paused) this.host.fire('playing');
    } catch (error) {
      if (!this.lifetime.signal.aborted) throw error;
    }
  }

  pause(): void {
    this.video?.pause();
    if (this.paused) return;
    this.paused = true;
    this.host.fire('timeupdate', 'pause');
  }

  /** Before the video has opened, this only notes where it will start. */
  seek(time: number): void {
    const { video } = this;
    this.seekingTo = time;
    if (!video) return;
    this.ended = false;
    this.host.fire('seeking');
    const arrive = (): void => {
      if (this.seekingTo !== time || video.disposed) return;
      this.seekingTo = undefined;
      this.move();
      this.host.fire('timeupdate', 'seeked');
    };
    video.seek(time).then(arrive, (error: unknown) => this.fail(error));
  }

  dispose(): void {
    this.paused = true;
    this.lifetime.abort();
    this.video?.dispose();
  }

  private adopt(video: AlphaVideo): AlphaVideo {
    const { host } = this;
    if (this.lifetime.signal.aborted) return (video.dispose(), video);
    this.video = video;
    let toldAt = 0;
    video.on('frame', ({ time }) => {
      if (video.paused || (time >= toldAt && time < toldAt + TIMEUPDATE_SECONDS)) return;
      toldAt = time;
      host.fire('timeupdate');
    });
    video.on('ended', () => {
      this.ended = true;
      this.pause();
      host.fire('ended');
    });
    // A refusal leaves it ready for another try.
    video.on('error', (error) => (error.code === 'PLAYBACK_BLOCKED' ? this.pause() : this.fail(error)));
    video.on('soundblocked', () => host.fire('soundblocked'));
    host.changed();
    host.fire('durationchange', 'resize', 'loadedmetadata', 'loadeddata', 'canplay', 'canplaythrough');
    if (this.seekingTo !== undefined) this.seek(this.seekingTo);
    return video;
  }

  private move(): void {
    if (this.hasMoved) return;
    this.hasMoved = true;
    this.host.changed();
  }

  private fail(cause: unknown): void {
    if (this.lifetime.signal.aborted) return;
    this.error = coded(cause, 'LOAD_FAILED', 'The video could not be opened. Check its attributes.');
    this.paused = true;
    this.seekingTo = undefined;
    this.host.fire('error');
  }
}
