export type { Clip } from './clip.js';
export type { ClipOptions, ClipSource, ClipTiming, ClipTransition } from './clip-options.js';
export {
  peaksOf,
  thumbnailsOf,
  type PeaksOptions,
  type Thumbnail,
  type ThumbnailsOptions,
} from './previews.js';
export { Timeline, type TimelineEvents, type TimelineOptions } from './timeline.js';
