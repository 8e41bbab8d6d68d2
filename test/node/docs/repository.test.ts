// The manual as it is read in the repository, where nothing is generated.
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, readDeclarations, refreshed } from '../../../scripts/manual.mjs';

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (page) =>
  (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? posix.join(posix.dirname(page), path) : page;
  if (path.startsWith('/') || /^docs\/(api|filters)\b/.test(target) || !existsSync(target)) return false;
  return !anchor || !target.endsWith('.md') || anchorsOf(target).includes(anchor);
}

test('every link leads to a committed file, and to a heading that it has', () => {
  const dead = [...PAGES, 'CHANGELOG.md'].flatMap((page) =>
    (proseOf(page).match(/(?<=\]\()(?!https?:)[^)\s]+/g) ?? [])
      .filter((link) => !leadsSomewhere(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(dead).toEqual([]);
});

test('every page has its examples as they are now, and links each name to its file', () => {
  const declarations = readDeclarations();
  const stale = PAGES.filter((page) => refreshed(page, declarations) !== readFileSync(page, 'utf8'));
  expect(stale, 'Run `npm run format`').toEqual([]);
  expect(PAGES.filter((page) => /^<<< /m.test(proseOf(page)))).toEqual([]);
});
