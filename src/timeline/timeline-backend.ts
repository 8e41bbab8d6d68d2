import { abortable } from '../base/abort.js';
import { isHidden } from '../base/tasks.js';
import type { BaseNode } from '../core/index.js';
import { SoundPlayback } from '../media/sound/sound-playback.js';
import type { ClipPort } from '../media/sound/clip-port.js';
import { PlaybackClock, sleep } from '../media/time/playback-clock.js';
import type { PlaybackSettings } from '../media/time/playback-settings.js';
import { EXACT } from '../media/time/search.js';
import type { HeldFrame, PlaybackBackend } from '../media/time/transport.js';
import { whenLoaded } from '../readback/loading.js';
import type { ClipList } from './clip-list.js';
import { momentAt, type Moment, type Shot } from './moment.js';
import type { Players } from './players.js';

/** When a frame takes this many seconds to come, the clock goes back to wait for it. */
const STARVED_SECONDS = 0.25;

export interface TimelineFrame extends HeldFrame {
  readonly moment: Moment;
}

/** A timeline, as its back end sees it. */
export interface BackendHost {
  readonly node: { readonly frameRate: number; readonly frameCount: number; readonly soundPort: ClipPort };
  settings(): PlaybackSettings;
  /** Its movies are cued. */
  show(frame: TimelineFrame): void;
  /** Has writers and streams see the frame on show. */
  deliver(): void;
}

/** Makes a timeline's frames. Playing, seeking and exporting all come here, so they show the same picture. */
export class TimelineBackend implements PlaybackBackend<TimelineFrame> {
  constructor(
    private readonly list: ClipList,
    private readonly players: Players,
    private readonly host: BackendHost,
  ) {}

  /** Times outside the timeline go to its ends. */
  indexAt(time: number): number {
    const { frameRate, frameCount } = this.host.node;
    return Math.max(0, Math.min(frameCount - 1, Math.floor((time + EXACT) * frameRate)));
  }

  frameAt(index: number): TimelineFrame {
    const { frameRate } = this.host.node;
    const time = index / frameRate;
    return {
      index,
      time,
      end: (index + 1) / frameRate,
      moment: momentAt(time, this.list.clips),
      close: () => {},
    };
  }

  async cue(time: number, signal?: AbortSignal): Promise<void> {
    this.host.show(await abortable(signal, () => this.prepare(this.indexAt(time))));
  }

  async advance({ index, end }: TimelineFrame, signal?: AbortSignal): Promise<boolean> {
    const hasNext = index + 1 < this.host.node.frameCount;
    if (hasNext) await this.cue(end, signal);
    return hasNext;
  }

  /** Each frame is decoded while the one before is on show. One that would come too late is left out. */
  async play(shown: TimelineFrame, signal: AbortSignal, started: () => void): Promise<void> {
    const { host } = this;
    const { frameRate, frameCount, soundPort } = host.node;
    const { loop, playbackRate } = host.settings();
    const clock = new PlaybackClock(shown.time, playbackRate);
    let sound: SoundPlayback | undefined;
    const startSound = (): void => {
      sound?.stop();
      sound = soundPort.describe() && new SoundPlayback(soundPort, clock, clock.now);
    };
    signal.addEventListener('abort', () => sound?.stop());
    startSound();
    started();
    // The count runs on through the laps of a loop.
    for (let count = shown.index; !signal.aborted;) {
      const wanted = Math.max(count + 1, Math.floor(clock.now * frameRate));
      if (!(loop && frameCount) && count >= frameCount - 1)
        return clock.reach(frameCount / frameRate, signal);
      count = loop ? wanted : Math.min(wanted, frameCount - 1);
      const frame = await this.prepare(count % frameCount);
      const late = (clock.now - count / frameRate) / playbackRate;
      // Playback that is behind must still let the last frame be drawn, and the page breathe.
      await (late > -2e-3 && !isHidden() ? sleep(0, signal) : clock.reach(count / frameRate, signal));
      if (signal.aborted) return;
      if (late > STARVED_SECONDS && !isHidden()) {
        clock.now = count / frameRate;
        startSound();
      }
      host.show(frame);
      // The timer that would do this is throttled in a hidden tab.
      if (isHidden()) host.deliver();
    }
  }

  dispose(): void {}

  private async prepare(index: number): Promise<TimelineFrame> {
    const frame = this.frameAt(index);
    const { cues, shots } = frame.moment;
    const sources = shots.flatMap(sourcesOf);
    for (const source of sources) source.checkUsable();
    await this.players.cue(cues);
    for (const source of sources) await whenLoaded(source);
    return frame;
  }
}

function sourcesOf({ clip, transition }: Shot): BaseNode[] {
  return [clip.source, ...(transition?.from ? sourcesOf(transition.from) : [])];
}
