import type { FramepipeError } from '../../base/errors.js';
import { silenceError } from '../bytes/download.js';
import type { MovieFile } from './movie-file.js';

/** Calls `stalled` if an element that waits for data gets none for as long as the file allows. */
export function watchForStall(
  video: HTMLVideoElement,
  { name, stallTimeout }: MovieFile,
  signal: AbortSignal,
  stalled: (error: FramepipeError) => void,
): void {
  if (stallTimeout === undefined) return;
  let timer: ReturnType<typeof setTimeout>;
  const restart = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      // A hidden page's element may not load at all until it is seen.
      const isStarved = (video.seeking || video.readyState < video.HAVE_FUTURE_DATA) && !document.hidden;
      if (isStarved) stalled(silenceError(name, stallTimeout));
      else restart();
    }, stallTimeout * 1e3);
  };
  restart();
  for (const event of ['progress', 'timeupdate']) video.addEventListener(event, restart, { signal });
  signal.addEventListener('abort', () => clearTimeout(timer));
}
