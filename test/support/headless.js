import { createHeadlessContext } from 'framepipe/node';
import { onTestFinished } from 'vitest';
import { chain, toolsFor } from './graph.js';
import { stored } from './stored.js';

/** A headless context that lasts for one test, with shorthands for its sources. */
export async function setUp(options) {
  const context = await createHeadlessContext(options);
  onTestFinished(() => context.dispose());
  return toolsFor(context);
}

/** The premultiplied bytes that an image gives through these filters. */
export async function filtered(image, ...steps) {
  return stored(chain(await (await setUp()).picture(image), ...steps));
}
