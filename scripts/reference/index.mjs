import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadSource } from '../load-source.mjs';
import { readApi } from './api.mjs';
import { filterPages } from './filter-pages.mjs';
import { readFilters } from './read-filters.mjs';

/** Writes `api` and `filters` into a folder. */
export async function writeReference(folder) {
  // One after the other: TypeDoc blocks the thread, and on a busy machine Vite's loader would time out meanwhile.
  const { filters: factories } = await loadSource();
  const api = await readApi();
  await api.write(join(folder, 'api'));

  const families = readFilters(api.program, factories);
  await mkdir(join(folder, 'filters'), { recursive: true });
  // The playground's gallery and controls take their words from this.
  await writeFile(join(folder, 'filters', 'families.json'), JSON.stringify(families));
  for (const [name, text] of Object.entries(filterPages(families, api.pages)))
    await writeFile(join(folder, 'filters', `${name}.md`), text);
}
