import { isCueable } from '../media/time/cueable.js';
import type { Player } from './cut.js';

type Cues = ReadonlyMap<Player, number>;

/** Drives a timeline's movies, and lets only those near the playhead hold a decoder. */
export class Players {
  /** Those that may be holding one. */
  private readonly awake = new Set<Player>();
  /** Those that have been sent ahead to a clip's start. */
  private waiting: Cues = new Map();

  /** A movie that has just been opened holds a decoder. */
  adopt(players: readonly Player[]): void {
    for (const player of players) this.awake.add(player);
  }

  async cue(cues: Cues): Promise<void> {
    this.adopt([...cues.keys()]);
    await Promise.all([...cues].flatMap(([player, time]) => (isCueable(player) ? player.cue(time) : [])));
  }

  /** A clock is at any time as soon as it is asked. */
  present(cues: Cues): void {
    for (const [player, time] of cues) {
      if (isCueable(player)) player.present();
      else {
        player.pause();
        player.seek(time).catch(() => {});
      }
    }
  }

  /** Suspends all but those on show and those that come next, and sends the latter ahead. */
  settle(shown: Cues, upcoming: Cues): void {
    const waiting = new Map([...upcoming].filter(([player]) => !shown.has(player)));
    for (const player of this.awake) {
      if (shown.has(player) || waiting.has(player)) continue;
      this.awake.delete(player);
      if (isCueable(player) && !player.disposed) player.suspend();
    }
    // One that fails fails again at its cut, where somebody is waiting to be told.
    this.cue(new Map([...waiting].filter(([player, time]) => this.waiting.get(player) !== time))).catch(
      () => {},
    );
    this.waiting = waiting;
  }
}
