// The edit as plain data, so that undo is only a list of projects.

export interface Media {
  readonly kind: 'movie' | 'picture' | 'sound' | 'title';
  readonly input?: string | File | AudioBuffer;
  /** Infinite for a picture or a title. */
  readonly duration: number;
}

export const TRACKS = ['Titles', 'Video', 'Sound'] as const;
export const TRANSITIONS = ['cut', 'fade', 'fade-through-color', 'slide', 'swipe'] as const;

export interface Item {
  readonly id: number;
  readonly media: Media;
  /** A title's is its text. */
  readonly name: string;
  readonly at: number;
  /** The part that is used, in the media's time. */
  readonly from: number;
  readonly to: number;
  readonly speed: number;
  readonly volume: number;
  readonly fadeIn: number;
  readonly fadeOut: number;
  readonly exposure: number;
  readonly saturation: number;
  readonly transition: (typeof TRANSITIONS)[number];
  /** How long it shares the screen with the clip before it. */
  readonly overlap: number;
}

export type Project = readonly Item[];

export const SHORTEST = 0.1;
const [STILL_SECONDS, TRANSITION_SECONDS] = [3, 0.6];
const DEFAULTS = {
  at: 0,
  from: 0,
  speed: 1,
  volume: 1,
  fadeIn: 0,
  fadeOut: 0,
  exposure: 0,
  saturation: 1,
  overlap: 0,
};
let lastId = 0;

export function newItem(name: string, media: Media, options: Partial<Item> = {}): Item {
  const to = Number.isFinite(media.duration) ? media.duration : STILL_SECONDS;
  return { ...DEFAULTS, transition: 'cut', id: ++lastId, name, media, to, ...options };
}

export const trackOf = ({ media }: Item): (typeof TRACKS)[number] =>
  media.kind === 'title' ? 'Titles' : media.kind === 'sound' ? 'Sound' : 'Video';

export const lengthOf = ({ from, to, speed }: Item): number => (to - from) / speed;

export const endOf = (item: Item): number => item.at + lengthOf(item);

const clamp = (value: number, least: number, most: number): number => Math.max(Math.min(value, most), least);

/** The video track has no gaps: its clips follow each other in the list's order. */
export function packed(project: Project): Project {
  let before: Item | undefined;
  return project.map((item) => {
    if (trackOf(item) !== 'Video') return item;
    const overlap =
      before && item.transition !== 'cut'
        ? Math.min(TRANSITION_SECONDS, lengthOf(before) / 2, lengthOf(item) / 2)
        : 0;
    return (before = { ...item, overlap, at: before ? endOf(before) - overlap : 0 });
  });
}

export function changed(project: Project, { id }: Item, changes: Partial<Item>): Project {
  return project.map((item) => (item.id === id ? { ...item, ...changes } : item));
}

/** A clip of the video track takes the place of those whose middle it passes. */
export function moved(project: Project, item: Item, seconds: number): Project {
  if (trackOf(item) !== 'Video') return changed(project, item, { at: Math.max(item.at + seconds, 0) });
  const front = (seconds < 0 ? item.at : endOf(item)) + seconds;
  const placeOf = (each: Item): number => (each.id === item.id ? front : each.at + lengthOf(each) / 2);
  return [...project].sort((a, b) => placeOf(a) - placeOf(b));
}

export function trimmed(project: Project, item: Item, edge: 'from' | 'to', seconds: number): Project {
  const { at, from, to, speed, media } = item;
  if (edge === 'to')
    return changed(project, item, {
      to: Math.min(Math.max(to + seconds * speed, from + SHORTEST), media.duration),
    });
  // A still has no first frame to stop at.
  const isStill = !Number.isFinite(media.duration);
  const earliest = Math.max(isStill ? -Infinity : -from / speed, trackOf(item) === 'Video' ? -Infinity : -at);
  const shift = clamp(seconds, earliest, (to - from - SHORTEST) / speed);
  const part = isStill ? { to: to - shift } : { from: Math.max(from + shift * speed, 0) };
  return changed(project, item, { at: at + shift, ...part });
}

export const canSplit = (item: Item, time: number): boolean =>
  time >= item.at + SHORTEST && time <= endOf(item) - SHORTEST;

export function split(project: Project, item: Item, time: number): Project {
  const cut = item.from + (time - item.at) * item.speed;
  const rest: Item = { ...item, id: ++lastId, at: time, from: cut, fadeIn: 0, transition: 'cut' };
  return project.flatMap((each) => (each.id === item.id ? [{ ...item, to: cut, fadeOut: 0 }, rest] : each));
}
