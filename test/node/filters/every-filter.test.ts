import { capture } from 'framepipe';
import { normalBlend } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { setUp } from '../../support/headless.js';
import { photo } from '../../support/images.js';
import { factories, sampleOf } from '../../support/samples.js';

// Two copies side by side land in one shader, with no rounding between them for a threshold to magnify.
test.for(factories().map(([name]) => name))('%s fuses with itself', async (name) => {
  const { picture, feed } = await setUp();
  const source = await picture(photo(48, 32));
  const [first, second] = [await sampleOf(name, source), await sampleOf(name, source)];
  const together = second.pipe(first.pipe(normalBlend()));
  const fused = await capture(together, { premultiplied: true });

  const stored = await capture(first, { premultiplied: true });
  const apart = normalBlend();
  for (let input = 0; input < 2; input++) feed(stored, { premultiplied: true }).pipe(apart);
  expect(maxDifference(fused, await capture(apart, { premultiplied: true }))).toBeLessThanOrEqual(2);
});
