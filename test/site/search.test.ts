import * as factories from 'framepipe/filters';
import MiniSearch from 'minisearch';
import { expect, test } from 'vitest';
import { search } from '../../docs/.vitepress/search.js';
import { eventually, useSite } from './site.js';

const open = useSite();

test('search finds filters by their plain words, and each by its own name', async () => {
  const page = await open('getting-started.html');
  const index = page.waitForResponse(/localSearchIndexroot/);
  await page.getByRole('button', { name: 'Search' }).click();
  const topFive = () =>
    page.locator('a.result').evaluateAll((links) => links.slice(0, 5).map(({ hash }) => hash));
  for (const [words, entry] of Object.entries({
    invert: '#colorinvert',
    'color dodge': '#colordodgeblend',
    'edge detection': '#sobeledgedetection',
    'colour burn': '#colorburnblend',
  })) {
    await page.getByRole('searchbox').fill(words);
    await eventually(topFive).toContain(entry);
  }

  // Typing every name would take a minute, so the page's index is asked as its search box asks it.
  const json = await page.evaluate(
    `import(${JSON.stringify((await index).url())}).then((all) => all.default)`,
  );
  const { options, searchOptions } = search.miniSearch;
  const engine = MiniSearch.loadJSON(json, {
    fields: ['title', 'titles', 'text'],
    storeFields: ['title', 'titles'],
    searchOptions: { fuzzy: 0.2, prefix: true, boost: { title: 4, text: 2, titles: 1 }, ...searchOptions },
    ...options,
  });
  const isFound = (name) =>
    engine
      .search(name)
      .slice(0, 3)
      .some(({ id, title }) => title === name && !id.includes('/api/'));
  expect(Object.keys(factories).filter((name) => factories[name].definition && !isFound(name))).toEqual([]);
});
