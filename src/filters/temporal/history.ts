import { drawn, HistoryBuffer, type BuildTools, type Recipe } from '../../core/index.js';

/** One image's past. */
export interface History {
  /** What was recorded one source frame ago, or as many as were asked for. */
  readonly image: Recipe;
  /** False until the past goes back that far. Read it inside a uniform's function, since it changes between frames. */
  readonly filled: boolean;
  /** Names what to remember of this frame, and returns it. */
  record(image: Recipe): Recipe;
}

/**
 * A history buffer for images like `like`, in a filter's `build`. Ask for the same number of them, in the same order, in
 * each build.
 */
export function historyOf(tools: BuildTools, like: Recipe, framesAgo = 1): History {
  const { histories } = tools;
  const buffer = (histories.buffers[histories.asked++] ??= new HistoryBuffer());
  return {
    image: buffer.recall(like.size, like.fullSize, like.content, framesAgo),
    get filled() {
      return buffer.frames >= framesAgo;
    },
    record(image) {
      histories.outputs.push({ kind: 'history', recipe: drawn(image), buffer });
      return image;
    },
  };
}
