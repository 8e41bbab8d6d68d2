import { H265Source, Movie } from 'framepipe';
import { expect, test, vi } from 'vitest';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { event } from '../support/waiting.js';

// As a browser's `import()` rejects when the chunk answers 404.
const gone = vi.hoisted(
  () => () => Promise.reject(new TypeError('Failed to fetch dynamically imported module')),
);
vi.mock('../../src/media/movie/open-movie.js', gone);
vi.mock('../../src/media/open-live-h265.js', gone);

test('a chunk that does not load gives a coded error that says to reload', async () => {
  const { context } = await setUp();
  await expectError(() => Movie.open('a.mp4', { context }), 'LOAD_FAILED', /did not load.*reload the page/);
  expect(await event(new H265Source({ context }), 'error')).toMatchObject({ code: 'LOAD_FAILED' });
});
