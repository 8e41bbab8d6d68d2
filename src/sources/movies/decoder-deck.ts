import { coded } from '../../core/errors.js';
import { audioOutput } from './audio-output.js';
import { Clock, sleep } from './clock.js';
import type { Deck, DeckHost, PlaybackSettings } from './deck.js';
import { FrameStream } from './frame-stream.js';
import type { MovieFile } from './movie-file.js';
import type { FrameReader, MovieFrame } from './movie-frame.js';
import { Sound } from './sound.js';

/** A frame this near is reached by decoding on, rather than by starting again from a key frame. */
const NEAR_SECONDS = 0.5;
/** A frame whose time has passed is skipped, unless nothing has been shown for this long. */
const UNSHOWN_MS = 100;
/** When the network or the decoder has fallen this far behind, the clock goes back to wait for it. */
const STARVED_SECONDS = 0.25;
/** Hardware has few decoders, so one that stands still this long is given back. */
const IDLE_MS = 3000;

/** One spell of playback at one rate. Its clock runs on through the laps of a loop. */
interface Spell {
  readonly clock: Clock;
  readonly settings: PlaybackSettings;
  /** Ends the spell, so that another can begin with new settings. */
  readonly restart: () => void;
  sound?: Sound;
}

/** Plays frames that we decode ourselves, so seeks are exact and loops have no gap. */
export class DecoderDeck implements Deck {
  private stream?: FrameStream;
  /** The start of the movie, decoded ahead of a loop's next lap. */
  private nextLap?: FrameStream;
  private spell?: Spell;
  private idleTimer?: ReturnType<typeof setTimeout>;
  private disposed = false;

  constructor(
    private readonly file: MovieFile,
    private readonly reader: FrameReader,
    private readonly host: DeckHost,
  ) {}

  async cue(time: number): Promise<void> {
    const { duration } = this.file.timeline;
    if (!(await this.showFirst(time, ({ end }) => end > time || end >= duration)))
      throw new Error('No frame came from the decoder.');
  }

  advance(shown: MovieFrame): Promise<boolean> {
    return this.showFirst(shown.end, ({ time }) => time > shown.time);
  }

  async play(shown: MovieFrame, signal: AbortSignal, started: () => void): Promise<void> {
    const place = { shown: shown.time, next: shown.end, now: shown.time };
    for (let ended = false; !ended && !signal.aborted;) {
      const stopper = new AbortController();
      const restart = (): void => stopper.abort();
      signal.addEventListener('abort', restart, { signal: stopper.signal });
      try {
        ended = await this.playSpell(place, stopper, started);
      } finally {
        restart();
      }
    }
  }

  adjust(): void {
    const { spell } = this;
    const { loop, playbackRate, muted } = this.host.settings();
    if (!spell) return;
    const startsSound = spell.settings.muted && !muted;
    if (startsSound || loop !== spell.settings.loop || playbackRate !== spell.clock.rate) spell.restart();
    else spell.sound?.adjust();
  }

  dispose(): void {
    this.disposed = true;
    this.release();
    this.reader.dispose?.();
  }

  /** Whether it reached the end. `place` says where it begins, and is kept up to date. */
  private async playSpell(
    place: { shown: number; next: number; now: number },
    stopper: AbortController,
    started: () => void,
  ): Promise<boolean> {
    const { signal } = stopper;
    const { duration } = this.file.timeline;
    let stream = this.streamAt(place.next);
    // The time that a decoder takes to start is not lateness.
    await stream.peek().catch(() => {});
    if (signal.aborted) return false;

    const settings = this.host.settings();
    const clock = new Clock(place.now, settings.playbackRate);
    const spell: Spell = (this.spell = { clock, settings, restart: () => stopper.abort() });
    let [lap, starved, shownAt] = [0, 0, -Infinity];
    signal.addEventListener('abort', () => {
      place.now = Math.min(clock.now - lap, duration);
      spell.sound?.stop();
      this.spell = undefined;
      this.rest();
    });
    this.startSound(spell, place.now);
    started();

    for (;;) {
      if (settings.loop && duration - stream.position < NEAR_SECONDS * clock.rate)
        this.nextLap ??= this.open(0);
      const askedAt = clock.now;
      const frame = await stream.peek().catch(async (error: unknown) => {
        await clock.reach(lap + place.next, signal);
        if (!signal.aborted) throw error;
      });
      const waited = clock.now - askedAt;
      await clock.reach(lap + (frame?.time ?? duration), signal);
      if (signal.aborted) return false;
      if (!frame) {
        if (!settings.loop) return true;
        stream.close();
        stream = this.stream = this.nextLap ?? this.open(0);
        this.nextLap = undefined;
        lap += duration;
        place.shown = -Infinity;
        place.next = 0;
        continue;
      }

      stream.take(frame);
      place.next = frame.end;
      starved = Math.max(0, starved + waited - (frame.end - frame.time));
      if (starved > STARVED_SECONDS * clock.rate && clock.now > lap + frame.end) {
        const heard = clock.now;
        clock.now = lap + frame.time;
        starved = 0;
        this.startSound(spell, heard);
      }
      const isLate = clock.now > lap + frame.end && frame.end < duration;
      if (frame.time <= place.shown || (isLate && performance.now() - shownAt < UNSHOWN_MS)) frame.close();
      else {
        place.shown = frame.time;
        shownAt = performance.now();
        this.host.show(frame);
        // A player that is behind must still let the frame be drawn, and the page breathe.
        if (clock.now > lap + frame.end) await sleep(0, signal);
        if (signal.aborted) return false;
      }
    }
  }

  private startSound(spell: Spell, from: number): void {
    spell.sound?.stop();
    const output = this.file.audio && !spell.settings.muted && audioOutput();
    if (output) spell.sound = new Sound(output, this.file, this.host, spell.clock, from);
  }

  /** Shows the first frame from `time` on that is `wanted`, if there is one. */
  private async showFirst(time: number, wanted: (frame: MovieFrame) => boolean): Promise<boolean> {
    const stream = this.streamAt(time);
    try {
      for (let frame; (frame = await stream.peek()) && !this.disposed;) {
        if (wanted(stream.take(frame))) {
          this.host.show(frame);
          return true;
        }
        frame.close();
      }
      return false;
    } finally {
      this.rest();
    }
  }

  private streamAt(time: number): FrameStream {
    clearTimeout(this.idleTimer);
    const ahead = time - (this.stream?.position ?? Infinity);
    if (ahead >= 0 && ahead < NEAR_SECONDS) return this.stream!;
    this.stream?.close();
    return (this.stream = this.open(time));
  }

  private open(from: number): FrameStream {
    return new FrameStream(this.framesFrom(from), from);
  }

  private async *framesFrom(from: number): AsyncGenerator<MovieFrame, void> {
    const { file } = this;
    let reached = from;
    try {
      if (from < file.timeline.duration) {
        for await (const frame of this.reader.frames(from)) {
          reached = frame.end;
          yield frame;
        }
      }
      await file.checkWhole();
    } catch (cause) {
      const message = `${file.name} could not be decoded from ${reached.toFixed(2)} s. Check that the file is whole.`;
      throw coded(cause, 'DECODE_FAILED', message);
    }
  }

  private rest(): void {
    clearTimeout(this.idleTimer);
    if (this.disposed) return;
    this.idleTimer = setTimeout(() => this.release(), IDLE_MS);
    // In Node the timer must not keep the process alive.
    (this.idleTimer as { unref?(): void }).unref?.();
  }

  private release(): void {
    clearTimeout(this.idleTimer);
    this.stream?.close();
    this.nextLap?.close();
    this.stream = this.nextLap = undefined;
  }
}
