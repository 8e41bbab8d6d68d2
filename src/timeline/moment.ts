// What a timeline shows at one time, and where that needs each movie to be.
import { EXACT } from '../media/time/search.js';
import type { Clip } from './clip.js';
import {
  hasPicture,
  isActive,
  outgoingOf,
  sharedSourceError,
  sourceTimeOf,
  type Cut,
  type Player,
} from './cut.js';

/** The clips that begin this soon, in seconds, are got ready. A decoder that stands still for longer is given back. */
const LEAD_SECONDS = 1.5;
const MAX_UPCOMING = 3;

/** One clip's picture. */
export interface Shot {
  readonly clip: Clip;
  /** Set during its transition. */
  readonly transition?: { readonly progress: number; readonly from: Shot | undefined };
}

export interface Moment {
  readonly time: number;
  /** From back to front, unless their `order` says otherwise. */
  readonly shots: readonly Shot[];
  readonly cues: ReadonlyMap<Player, number>;
}

export function momentAt(time: number, clips: readonly Clip[]): Moment {
  const cues = new Map<Player, number>();
  const cue = (players: readonly Player[], at: number): void => {
    for (const player of players) {
      if (Math.abs((cues.get(player) ?? at) - at) > EXACT) throw sharedSourceError(player, time);
      cues.set(player, at);
    }
  };
  const taken = new Set<Clip>();
  const shotOf = (clip: Clip): Shot => {
    const { cut } = clip;
    const elapsed = Math.max(0, time - cut.at);
    taken.add(clip);
    cue(cut.players, sourceTimeOf(cut, time));
    if (elapsed + EXACT >= cut.overlap) return { clip };
    cue(cut.effectPlayers, elapsed);
    const free = clips.filter((each) => !taken.has(each));
    const outgoing = outgoingOf(
      cut,
      free.map((each) => each.cut),
    );
    const from = free.find((each) => each.cut === outgoing);
    return { clip, transition: { progress: elapsed / cut.overlap, from: from && shotOf(from) } };
  };
  // The latest first, since a transition takes in the clip before it.
  const shots = clips
    .filter(({ cut }) => hasPicture(cut) && isActive(cut, time))
    .sort((a, b) => b.at - a.at)
    .flatMap((clip) => (taken.has(clip) ? [] : shotOf(clip)));
  const placeOf = ({ clip }: Shot): number => clips.indexOf(clip);
  return { time, cues, shots: shots.sort((a, b) => placeOf(a) - placeOf(b)) };
}

/** Where the movies of the next few clips should wait. */
export function upcomingCues(time: number, cuts: readonly Cut[]): Map<Player, number> {
  const upcoming = cuts
    .filter(
      (cut) => hasPicture(cut) && cut.players.length && cut.at > time + EXACT && cut.at < time + LEAD_SECONDS,
    )
    .sort((a, b) => a.at - b.at)
    .slice(0, MAX_UPCOMING);
  // Reversed, so that a movie's first use wins.
  return new Map(
    upcoming.reverse().flatMap(({ players, from }) => players.map((player) => [player, from] as const)),
  );
}
