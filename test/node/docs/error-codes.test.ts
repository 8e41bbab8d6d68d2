import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('every error code is used, and is in the manual', () => {
  const read = (path) => readFileSync(path, 'utf8');
  const codesIn = (text, pattern) => [...new Set(text.match(pattern))].sort();
  const declared = codesIn(read('src/base/errors.ts'), /(?<=\| ')[A-Z_]+/g);
  const table = read('docs/errors.md').split('\n## ')[0];
  expect(codesIn(table, /(?<=`)[A-Z][A-Z_]+(?=`.* \| )/g)).toEqual(declared);
  const source = readdirSync('src', { recursive: true })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => read(`src/${path}`).replace(/^ *\| '.*/gm, ''))
    .join();
  expect(declared.filter((code) => !source.includes(`'${code}'`))).toEqual([]);
});
