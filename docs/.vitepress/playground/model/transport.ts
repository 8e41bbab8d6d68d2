import { Clock, setKeyframeClock, sharedContext, type Abortable, type GraphNode } from 'framepipe';
import { ref, watch } from 'vue';
import { showError } from '../../theme/notices.js';
import type { Asset, Clip } from './assets.js';
import { andAbove } from './nodes.js';
import { keyTimesOf } from './settings.js';

const STILL_SECONDS = 3;
export const STILL_FRAME_RATE = 30;

/** How long `nodes` take to play: as long as their longest clip, or until their last keyframe has been shown. */
export function lengthOf(nodes: Iterable<GraphNode>, clips: readonly Clip[]): number {
  const length = Math.max(0, ...clips.map((clip) => clip.duration)) || STILL_SECONDS;
  const lastKey = Math.max(0, ...keyTimesOf(nodes));
  return lastKey < length ? length : lastKey + 1 / STILL_FRAME_RATE;
}

/** Plays, pauses and seeks all the graph's clips together, and is the clock that its keyframes follow. */
class Transport {
  readonly playing = ref(true);
  /** While set, an export moves the clips. */
  readonly exporting = ref(false);
  /** Of one lap. It is 0 while there is nothing to seek in. */
  readonly duration = ref(0);
  /** `time`, as the controls last read it. */
  readonly playhead = ref(0);
  /** The longest clip on show, which keeps the time unless keyframes outlast it. */
  leader?: Clip;
  /** Keeps the time where no clip can. */
  private clock?: Clock;
  private players: readonly (Clip | Clock)[] = [];

  constructor() {
    watch([this.playing, this.exporting], () => this.run(), { flush: 'sync' });
  }

  get time(): number {
    return this.clock ? this.clock.time % this.duration.value : (this.leader?.time ?? 0);
  }

  /** A frame's length. */
  get step(): number {
    return 1 / (this.leader?.frameRate || STILL_FRAME_RATE);
  }

  /** Call after each change to the graph. */
  follow(assets: readonly Asset[], cards: readonly GraphNode[], shown?: GraphNode): void {
    const above = shown ? andAbove(shown) : new Set();
    const clips = assets.flatMap(({ clip, node }) => (clip && above.has(node!) ? clip : []));
    const length = lengthOf(cards, clips);
    this.leader = clips.find((clip) => clip.duration === length);
    if (this.leader || !keyTimesOf(cards).length) this.clock = void this.clock?.dispose();
    else this.clock ??= new Clock({ frameRate: STILL_FRAME_RATE });
    this.duration.value = (this.leader ?? this.clock) ? length : 0;
    const players = [this.clock, ...assets.map(({ clip, timed }) => clip ?? timed?.clock)];
    this.players = players.filter((player) => !!player);
    for (const card of cards) setKeyframeClock(card, this);
    this.run();
  }

  /** Shorter clips loop. */
  async seek(time: number, options?: Abortable): Promise<void> {
    await Promise.all(this.players.map((player) => player.seek(time % player.duration, options)));
  }

  /** Stops on the frame that is nearest to `time`. */
  async stopAt(time: number): Promise<void> {
    this.playing.value = false;
    await this.seek(Math.min(time, this.duration.value - this.step) + this.step / 2);
    // That brings the settings which have keyframes up to date.
    sharedContext().render();
    this.readPlayhead();
  }

  readPlayhead(): void {
    if (!this.exporting.value) this.playhead.value = this.time;
  }

  /** Leaves the clips to `job`, and then puts each back where it was. */
  async lend<Result>(job: () => Promise<Result>): Promise<Result> {
    this.exporting.value = true;
    const places = this.players.map((player) => [player, player.time] as const);
    try {
      return await job();
    } finally {
      await Promise.allSettled(places.map(([player, time]) => player.seek(time)));
      this.exporting.value = false;
    }
  }

  private run(): void {
    for (const player of this.players) {
      if (this.playing.value && !this.exporting.value) player.play().catch(showError);
      else player.pause();
    }
    this.readPlayhead();
  }
}

export const transport = new Transport();
