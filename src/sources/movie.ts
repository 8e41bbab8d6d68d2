import { abortable, type Abortable } from '../core/abort.js';
import { FramepipeError } from '../core/errors.js';
import { contextOf, type SourceOptions } from '../core/graph/source.js';
import { FrameFeed } from './frames/frame-feed.js';
import type { ColorSpace } from './frames/frame-init.js';
import { Clock } from './movies/clock.js';
import type { MovieFrame, MovieReader } from './movies/movie-reader.js';

/** A URL, or a file's bytes. */
export type MovieInput = string | URL | Blob | ArrayBuffer | ArrayBufferView;

export interface MovieOptions extends SourceOptions, Abortable {
  /** Replaces the file's own tags. */
  colorSpace?: ColorSpace;
  /** Stands in for tags that the file lacks. */
  untaggedColorSpace?: ColorSpace;
  /** With `false`, frames keep their coded pixels whatever the file's pixel aspect. */
  squarePixels?: boolean;
}

export interface MovieEvents {
  /** Playback reached the end, and `loop` is off. */
  ended: [];
}

/** A frame this late is skipped, unless nothing has been shown for as long. */
const LATE_SECONDS = 0.1;

/** The picture of a video file, decoded by WebCodecs. */
export class Movie extends FrameFeed<MovieEvents> {
  loop = false;
  private readonly clock = new Clock();
  private shown?: MovieFrame;
  private atEnd = false;
  /** Aborted to stop the playback that is under way. */
  private playback?: AbortController;

  private constructor(
    private readonly reader: MovieReader,
    options: SourceOptions,
  ) {
    super('Movie', options);
  }

  /** Resolves once the first frame is in the graph. */
  static open(source: MovieInput, options: MovieOptions = {}): Promise<Movie> {
    const open = async (): Promise<Movie> => {
      const context = contextOf(options);
      // The demuxer is loaded only by pages that open a movie.
      const { MovieReader } = await import('./movies/movie-reader.js');
      const reader = await MovieReader.open(source, options);
      let movie: Movie | undefined;
      try {
        movie = new Movie(reader, { context });
        for await (const frame of reader.frames(0)) return movie.show(frame);
        throw new FramepipeError(
          'DECODE_FAILED',
          `${reader.name} has no frame that decodes. Check that the file is whole.`,
        );
      } catch (error) {
        (movie ?? reader).dispose();
        throw error;
      }
    };
    return abortable(options.signal, open, (late) => late.dispose());
  }

  /** In seconds. */
  get duration(): number {
    return this.reader.duration;
  }

  /** When the frame on show begins, in seconds. */
  get time(): number {
    return this.shown?.time ?? 0;
  }

  get paused(): boolean {
    return !this.playback;
  }

  /** Plays on from the frame on show, or from the start once ended. */
  play(): void {
    this.checkUsable();
    if (this.playback) return;
    const { signal } = (this.playback = new AbortController());
    this.run(signal).catch((error: FramepipeError) => {
      if (signal.aborted) return;
      this.pause();
      this.context.report(error);
    });
  }

  pause(): void {
    this.playback?.abort();
    this.playback = undefined;
  }

  override dispose(): void {
    this.pause();
    super.dispose();
    this.shown?.close();
    this.reader.dispose();
  }

  /** @internal */
  override contextRestored(): void {
    if (this.shown) this.show(this.shown);
  }

  private async run(signal: AbortSignal): Promise<void> {
    const { clock, duration } = this;
    let from = this.atEnd ? 0 : this.time;
    let lap = 0;
    let shownAt = -Infinity;
    this.atEnd = false;
    clock.startAt(from);
    for (;;) {
      for await (const frame of this.reader.frames(from)) {
        await clock.reach(lap + frame.time, signal);
        const { now } = clock;
        const isLate =
          now - lap - frame.end > LATE_SECONDS && now - shownAt < LATE_SECONDS && frame.end < duration;
        if (signal.aborted || isLate || frame.time === this.shown?.time) frame.close();
        else {
          this.show(frame);
          shownAt = now;
        }
        if (signal.aborted) return;
      }
      // The next lap starts decoding while the last frame is still on show, so a loop has no gap.
      if (!this.loop) await clock.reach(lap + duration, signal);
      if (signal.aborted) return;
      if (!this.loop) break;
      lap += duration;
      from = 0;
    }
    this.pause();
    this.atEnd = true;
    this.context.guard(() => this.emit('ended'));
  }

  private show(frame: MovieFrame): this {
    if (frame !== this.shown) this.shown?.close();
    this.shown = frame;
    const { init, pixels } = frame;
    const shape = this.check(init);
    this.feed(
      shape,
      init.timestamp,
      'drawable' in pixels
        ? this.texelsOfDrawable(shape, pixels.drawable)
        : this.texelsOf(shape, pixels.data, pixels.layout),
    );
    return this;
  }
}
