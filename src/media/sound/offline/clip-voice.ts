import { silence, slice, type PcmSource, type Planes } from '../pcm.js';
import type { ClipState } from '../sound-state.js';
import { PcmReader } from './pcm-reader.js';
import { BLOCK_FRAMES, enqueue, type Mark, type RenderSettings, type Voice } from './voice.js';

/** Sound is cut to its place once it is this many seconds out. */
const DRIFT_SECONDS = 0.01;
/** Frames that are stepped in real time come less evenly than that. */
const LIVE_DRIFT_SECONDS = 0.1;
/** A place this near is reached by decoding on. */
const NEAR_SECONDS = 1;
/** Each cut is a crossfade this long: about 3 ms. */
const FADE_FRAMES = 128;

interface ClipMark extends Mark {
  readonly state: ClipState | undefined;
}

/** The sound of a movie or a `Sound`. It follows the frames that are written, or else is a soundtrack. */
export class ClipVoice implements Voice {
  private readonly marks: ClipMark[] = [];
  /** A block, and after it the end of a fade that began within it. */
  private readonly planes: Planes;
  private readonly release?: () => void;
  private reader?: PcmReader;
  private newest?: ClipState;
  private applied?: ClipMark;
  /** Whether the clip has been seen to move. Since marks run ahead, that is known a while before it does. */
  private follows = false;
  /** How far into their frames the seeks are aimed. Sound goes with the frame's start. */
  private bias = 0;
  /** The frame at which the reader falls silent. */
  private stopAt = -Infinity;
  /** How many frames have been heard since the last cut. Undefined in silence. */
  private heard?: number;
  /** Where in the block the last fade out ends. */
  private fadeEnd = 0;

  constructor(
    private readonly source: PcmSource,
    private readonly settings: RenderSettings,
    /** The next frame to make. */
    private frame: number,
    /** How many frames of sound come before the first mark. */
    private readonly lead = 0,
  ) {
    this.planes = silence(settings.numberOfChannels, BLOCK_FRAMES + FADE_FRAMES);
    this.release = source.retain?.();
  }

  mark(mark: Mark): void {
    const state = mark.state?.kind === 'clip' ? mark.state : undefined;
    enqueue(this.marks, { ...mark, state });
    if (!state) return;
    const { newest = state } = this;
    const hasStepped = !state.rate && !newest.rate && state.position !== newest.position;
    this.follows ||= state.isStepping || hasStepped || this.isPlaying(state);
    this.newest = state;
  }

  async render(length = BLOCK_FRAMES): Promise<Planes> {
    for (const plane of this.planes) plane.copyWithin(0, BLOCK_FRAMES).fill(0, FADE_FRAMES);
    this.fadeEnd -= BLOCK_FRAMES;
    for (let offset = 0; offset < length;) {
      while (this.nextChange <= this.frame) await this.apply(this.marks.shift()!, offset);
      const isAudible = this.frame < this.stopAt;
      const until = Math.min(this.nextChange, isAudible ? this.stopAt : Infinity);
      const count = Math.min(length - offset, until - this.frame);
      await (isAudible ? this.play(offset, count) : this.fadeOut(offset));
      offset += count;
      this.frame += count;
    }
    return slice(this.planes, 0, length);
  }

  /** The reader, if it is being heard and will come to an end. */
  get running(): PcmReader | undefined {
    return this.frame <= this.stopAt && !this.reader?.loop ? this.reader : undefined;
  }

  close(): void {
    this.reader?.close();
    this.release?.();
  }

  private get nextChange(): number {
    const [next] = this.marks;
    if (!next || this.applied) return next?.frame ?? Infinity;
    return (this.follows ? next.frame : next.origin) - this.lead;
  }

  private isPlaying({ rate }: ClipState): boolean {
    return rate > 0 && this.settings.pace !== 'transcode';
  }

  private async apply(mark: ClipMark, offset: number): Promise<void> {
    const { state, origin } = mark;
    const { sampleRate, pace, hasSoundtracks } = this.settings;
    const before = this.applied?.state;
    const late = (this.frame - mark.frame) / sampleRate;
    this.applied = mark;
    this.stopAt = Infinity;
    if (state && !this.follows && hasSoundtracks)
      await this.goTo((this.frame - origin) / sampleRate, 1, state.loop, offset);
    else if (state && this.isPlaying(state))
      await this.goTo(state.time + late * state.rate, state.rate, state.loop, offset);
    else if (state && this.follows && (pace !== 'live' || state.isStepping)) {
      const drift = pace === 'live' ? LIVE_DRIFT_SECONDS : DRIFT_SECONDS;
      const isInStep = Math.abs((this.reader?.time ?? NaN) + this.bias - state.position - late) <= drift;
      if (!isInStep && (!this.reader || state.position !== before?.position)) {
        this.bias = state.position - state.time;
        await this.goTo(state.time + late, 1, false, offset);
      }
      this.stopAt = this.endOfFrame(state, drift);
    } else this.stopAt = -Infinity;
  }

  /** Where the sound must stop, if the next mark shows that the picture is held. */
  private endOfFrame({ position, end }: ClipState, drift: number): number {
    const [next] = this.marks;
    if (!next?.state || next.state.position < position) return Infinity;
    const { sampleRate } = this.settings;
    const left = Math.max(end, next.state.position - this.bias) - this.reader!.time;
    const isOverrun = (next.frame - this.frame) / sampleRate > left + (this.heard === undefined ? 0 : drift);
    return isOverrun ? this.frame + Math.round(left * sampleRate) : Infinity;
  }

  /** Cuts to a time of the source's, unless the sound is there already. */
  private async goTo(time: number, speed: number, loop: boolean, offset: number): Promise<void> {
    const { reader, settings } = this;
    const ahead = reader?.speed === speed && reader.loop === loop ? (time - reader.time) / speed : NaN;
    if (Math.abs(ahead) <= DRIFT_SECONDS) return;
    await this.fadeOut(offset);
    if (ahead > 0 && ahead < NEAR_SECONDS) return reader!.skip(Math.round(ahead * settings.sampleRate));
    reader?.close();
    this.reader = new PcmReader(this.source, settings, time, speed, loop);
  }

  private async play(offset: number, count: number): Promise<void> {
    const reader = this.reader!;
    // A sound's own start is no cut, and a drum would lose its attack.
    const heard = this.heard ?? (reader.time > 0 ? 0 : FADE_FRAMES);
    (await reader.peek(count)).forEach((from, channel) => {
      const plane = this.planes[channel]!;
      const fading = Math.min(count, Math.max(0, FADE_FRAMES - heard, this.fadeEnd - offset));
      for (let index = 0; index < fading; index++)
        plane[offset + index]! += from[index]! * Math.min(1, (heard + index) / FADE_FRAMES);
      plane.set(from.subarray(fading), offset + fading);
    });
    reader.skip(count);
    this.heard = heard + count;
  }

  private async fadeOut(offset: number): Promise<void> {
    if (this.heard === undefined) return;
    const gain = Math.min(1, this.heard / FADE_FRAMES);
    this.heard = undefined;
    this.fadeEnd = offset + FADE_FRAMES;
    (await this.reader!.peek(FADE_FRAMES)).forEach((from, channel) => {
      const plane = this.planes[channel]!;
      from.forEach((sample, index) => (plane[offset + index]! += sample * gain * (1 - index / FADE_FRAMES)));
    });
  }
}
