// Copies the examples into the manual's pages, and mends their links into src. `npm run format` runs it.
import { readFileSync, writeFileSync } from 'node:fs';
import { PAGES, readDeclarations, refreshed } from './manual.mjs';

const declarations = readDeclarations();
for (const page of PAGES) {
  const text = refreshed(page, declarations);
  if (text !== readFileSync(page, 'utf8')) writeFileSync(page, text);
}
