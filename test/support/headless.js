import { FrameSource, Picture } from 'framepipe';
import { createHeadlessContext } from 'framepipe/node';
import { onTestFinished } from 'vitest';
import { watchErrors } from './graph.js';

/** A headless context that lasts for one test, with shorthands for its sources. */
export async function setUp(options) {
  const context = await createHeadlessContext(options);
  onTestFinished(() => context.dispose());
  return {
    context,
    errors: watchErrors(context),
    picture: (image, extra) => Picture.load(image, { context, ...extra }),
    feed(...pushed) {
      const source = new FrameSource({ context });
      if (pushed.length) source.push(...pushed);
      return source;
    },
  };
}
