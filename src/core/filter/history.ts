import { drawn } from '../recipe/draw.js';
import { HistoryBuffer } from '../recipe/history-buffer.js';
import type { Recipe } from '../recipe/recipe.js';
import type { HistoryOutput } from '../render/output.js';
import type { BuildTools } from './definition.js';

/** One image's past. */
export interface History {
  /** What was recorded one source frame ago, or as many as were asked for. */
  readonly image: Recipe;
  /** False until the past goes back that far. Read it inside a uniform's function, since it changes between frames. */
  readonly filled: boolean;
  /** Names what to remember of this frame, and returns it. */
  record(image: Recipe): Recipe;
}

/** What one build of a filter has remembered so far. */
export interface Remembered {
  /** The filter's own, which outlive the build. */
  readonly memories: HistoryBuffer[];
  asked: number;
  readonly outputs: HistoryOutput[];
}

/**
 * A memory for images like `like`, in a filter's `build`. Ask for the same number of them, in the same order, in
 * each build.
 */
export function historyOf(tools: BuildTools, like: Recipe, framesAgo = 1): History {
  const { remembered } = tools;
  const memory = (remembered.memories[remembered.asked++] ??= new HistoryBuffer());
  return {
    image: memory.recall(like.size, like.fullSize, like.content, framesAgo),
    get filled() {
      return memory.frames >= framesAgo;
    },
    record(image) {
      remembered.outputs.push({ kind: 'memory', recipe: drawn(image), memory });
      return image;
    },
  };
}
