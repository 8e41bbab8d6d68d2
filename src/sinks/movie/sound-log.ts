import type { SoundPort } from '../../media/sound/sound-port.js';
import { portOf, type SoundSource } from '../../media/sound/sound-source.js';
import { retainAll, type SoundState } from '../../media/sound/sound-state.js';

interface Entry {
  readonly time: number;
  readonly state: SoundState | undefined;
  release(): void;
}

/** What a writer takes its sound from. A live mix goes through Web Audio, where there is that, since it may hold anything. */
export function soundFor(
  audio: SoundSource | false | undefined,
  pace: SoundLog['pace'],
  driver?: object,
): SoundLog | SoundSource | undefined {
  const port = portOf(audio ?? driver);
  const isLiveMix =
    pace === 'live' && port?.describe()?.kind === 'mix' && typeof AudioContext !== 'undefined';
  return port && !isLiveMix ? new SoundLog(port, pace, port === portOf(driver)) : audio || undefined;
}

/** How a source stood as each frame was drawn. Its sound is made from this a moment later, even if it has been disposed. */
export class SoundLog {
  private readonly entries: Entry[] = [];
  private isClosed = false;

  constructor(
    readonly port: SoundPort,
    readonly pace: 'transcode' | 'frames' | 'live',
    /** Whether the source is what a transcode steps through. */
    readonly isDriver = false,
  ) {}

  /** The oldest state that has not been taken. */
  get first(): SoundState | undefined {
    return this.entries.length ? this.entries[0]!.state : this.port.describe();
  }

  note(time: number): void {
    if (this.isClosed) return;
    const state = this.port.describe();
    this.entries.push({ time, state, release: retainAll(state) });
  }

  take(use: (time: number, state: SoundState | undefined) => void): void {
    for (const entry of this.entries.splice(0)) {
      use(entry.time, entry.state);
      entry.release();
    }
  }

  /** For when nobody will take any more. */
  close(): void {
    this.isClosed = true;
    this.take(() => {});
  }
}
