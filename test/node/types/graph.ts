// Compiled with the manual's samples, and never run.
import * as fp from 'framepipe';
import { averageColor, sepia } from 'framepipe/filters';

declare const some: {
  picture: fp.Picture;
  movie: fp.Movie;
  scene: fp.Scene;
  history: fp.FrameHistory;
  node: fp.GraphNode;
  recipe: fp.Recipe;
};

// @ts-expect-error A picture takes no input.
sepia().pipe(some.picture);
// @ts-expect-error Nor does a movie.
sepia().addTarget(some.movie);
sepia().pipe(some.scene).pipe(some.history).pipe(some.node);

// @ts-expect-error It gives no numbers.
void fp.measure(sepia());
export const mean: Promise<readonly number[]> = fp.measure(averageColor());

export const { size, fullSize, content } = some.recipe;
// @ts-expect-error The rest of a recipe is the engine's.
export const { kind } = some.recipe;
