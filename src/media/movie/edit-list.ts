import type { Mp4Header } from '../mp4/header.js';

/** An edit list that ends this near to where a `moov` box's own samples do was written before the fragments were. */
const SAME_SECONDS = 0.25;

/** A stretch of a track, from `from` to `to` in the time of its packets, that is presented from `at` on. */
export interface Edit {
  readonly at: number;
  readonly from: number;
  readonly to: number;
}

const WHOLE: readonly Edit[] = [{ at: 0, from: 0, to: Infinity }];

/**
 * What an MP4 presents of a track. The demuxer times packets by the first edit alone, so for that one `at` is `from`.
 * Trimming a clip on a phone changes only this list.
 */
export function editsOf(header: Mp4Header | undefined, trackId: number): readonly Edit[] {
  const track = header?.tracks.find(({ id }) => id === trackId);
  if (!track) return WHOLE;
  const edits: Edit[] = [];
  let at = 0;
  let shift: number | undefined;
  for (const { duration, mediaTime } of track.edits) {
    if (mediaTime !== undefined) {
      const from = mediaTime + (shift ??= at - mediaTime);
      const last = edits.at(-1);
      const runsOn = last && Math.abs(last.to - from) + Math.abs(last.at - last.from - at + from) < 1e-6;
      if (runsOn) edits[edits.length - 1] = { ...last, to: from + duration };
      else edits.push({ at, from, to: from + duration });
    }
    at += duration;
  }
  const last = edits.pop();
  if (!last || !Number.isFinite(last.to)) return WHOLE;
  const isStale =
    header!.isFragmented &&
    track.sampleCount &&
    Math.abs(last.to - shift! - track.mediaDuration) < SAME_SECONDS;
  // A length of 0 is one that was not known yet.
  const isOpen = isStale || (last.to === last.from && (header!.isFragmented || !edits.length));
  return [...edits, isOpen ? { ...last, to: Infinity } : last].filter(({ from, to }) => to > from);
}
