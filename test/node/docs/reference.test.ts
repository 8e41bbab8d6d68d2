import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as factories from 'framepipe/filters';
import { expect, test } from 'vitest';
import { readApi } from '../../../scripts/reference/api.mjs';
import { filterPages } from '../../../scripts/reference/filter-pages.mjs';
import { readFilters } from '../../../scripts/reference/read-filters.mjs';
import { scratchFolder } from '../../support/written.js';

const api = await readApi();
const families = readFilters(api.program, factories);

test('every public name has a comment, and every type that one mentions is exported', () => {
  expect(api.problems()).toEqual([]);
});

test('every filter is in the reference, and it and each of its parameters is described', () => {
  const filters = families.flatMap((family) => family.filters);
  const names = Object.keys(factories).filter((name) => factories[name].definition);
  expect(filters.map(({ name }) => name).sort()).toEqual(names.sort());
  const undescribed = filters.flatMap((filter) =>
    [filter, ...filter.params]
      .filter((part) => !part.description)
      .map(({ name }) => `${filter.name}: ${name}`),
  );
  expect(undescribed).toEqual([]);
});

test("a filter's entry has its picture, its link, and each parameter's default and range", () => {
  const pages = filterPages(families, api.pages);
  const [entry] = /## exposure\n[^#]*/.exec(pages.color);
  expect(entry).toContain('<FilterPicture name="exposure" />');
  expect(entry).toContain('(/demos/playground.md?filter=exposure)');
  expect(entry).toMatch(/`exposure` \| `0` \| −4…\u20604 stops.*limits −64…\u206064.* \| 0 changes nothing/);
  expect(pages.lookup).toContain('[`parseAcv`](../api/framepipe/filters/parseAcv.md)');
});

test("a class's page has its own members, and a type's page spells out its choices", async () => {
  const folder = scratchFolder();
  await api.write(folder);
  expect([...api.pages.values()].filter((path) => !existsSync(join(folder, path)))).toEqual([]);
  const page = (name) => readFileSync(join(folder, 'framepipe', `${name}.md`), 'utf8');
  expect(page('Movie')).toMatch(/`playbackRate` \| `number` \| From 1\/16 to 16/);
  expect([page('GraphNode'), page('Movie')].map((text) => text.includes('### pipe()'))).toEqual([
    true,
    false,
  ]);
  expect(page('Movie')).toContain('[MovieEvents](MovieEvents.md)');
  expect(page('capture')).toContain('capture(node, options?)');
  expect(page('BlendMode')).toContain('"soft-light"');
});
