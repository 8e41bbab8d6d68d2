// Writes docs/filters and docs/api from the source, unless they are up to date.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STAMP = 'docs/filters/.made-from';

const sources = ['src', 'scripts/reference']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => /\.(ts|mjs)$/.test(path));
const hash = createHash('sha256');
for (const path of sources.sort()) hash.update(path).update(readFileSync(path));
const digest = hash.digest('hex');

if (!existsSync('docs/api') || !existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== digest) {
  console.log('Writing the filter and API references…');
  const { writeReference } = await import('./reference/index.mjs');
  rmSync('docs/filters', { recursive: true, force: true });
  await writeReference('docs');
  writeFileSync(STAMP, digest);
}
