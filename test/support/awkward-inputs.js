// Small inputs at an odd size, opaque and translucent, for the filters that read their neighbours.
import { setUp } from './headless.js';
import { noise, photo } from './images.js';
import { clamp } from './reference.js';
import { stored } from './stored.js';

export const [WIDTH, HEIGHT] = [37, 23];

/** Neighbours two pixels across and three down. */
export const SPACED = { texelWidth: 2 / WIDTH, texelHeight: 3 / HEIGHT };

/** An alpha for `noise` that is often clear, and often solid. */
export const patchy = (next) => clamp(1.6 * next() - 0.2);

/** Runs `check(source, image)` on odd-sized opaque and translucent input. `image` is what the source stores. */
export async function onEachInput(
  check,
  images = [photo(WIDTH, HEIGHT), noise(WIDTH, HEIGHT), noise(WIDTH, HEIGHT, { alpha: patchy })],
) {
  const { picture } = await setUp();
  for (const image of images) {
    const source = await picture(image);
    await check(source, await stored(source));
  }
}
