import { capture, Picture } from 'framepipe';
import { createHeadlessContext } from 'framepipe/node';
import { expect, test } from 'vitest';
import { loadSource } from '../../../scripts/load-source.mjs';
import { maxDifference } from '../../support/compare.js';
import { photo } from '../../support/images.js';
import { factories, sampleOf } from '../../support/samples.js';

/** Gives the function that draws a filter's sample with this copy of the library. */
async function painterOf(library) {
  const context = await library.createHeadlessContext();
  const picture = await library.Picture.load(photo(48, 32), { context });
  return async (name) => library.capture(await library.sampleOf(name, picture));
}

const source = await loadSource();
const fromSource = await painterOf({ ...source, ...(await source.load('/test/support/samples.js')) });
const fromBuild = await painterOf({ capture, createHeadlessContext, Picture, sampleOf });

test('the build has the filters of the source, and is another copy', () => {
  expect(Object.keys(source.filters)).toEqual(expect.arrayContaining(factories().map(([name]) => name)));
  expect(factories()).toHaveLength(Object.values(source.filters).filter((each) => each.definition).length);
  expect(source.Picture).not.toBe(Picture);
});

test.for(factories().map(([name]) => name))('%s draws what its source does', async (name) => {
  expect(maxDifference(await fromBuild(name), await fromSource(name))).toBe(0);
});
