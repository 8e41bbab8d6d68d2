import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';

const DOCS = new URL('../../docs/', import.meta.url);
const PAGE = new URL('performance.md', DOCS);

/** Replaces the manual's figures of this name, or adds them at the end of the page. */
export async function writeFigures(name, markdown) {
  const [open, close] = [`<!-- figures: ${name} -->`, '<!-- end of figures -->'];
  const page = readFileSync(PAGE, 'utf8');
  const [before, rest] = page.includes(open) ? page.split(open) : [`${page}\n## ${name}\n\n`, close];
  const text = `${before}${open}\n\n${markdown}\n\n${rest.slice(rest.indexOf(close))}`;
  writeFileSync(PAGE, await format(text, { ...(await resolveConfig(PAGE)), parser: 'markdown' }));
}

/** Returns the Markdown that shows it. */
export function writeChart(name, description, svg) {
  writeFileSync(new URL(`performance-${name}.svg`, DOCS), svg);
  return `![${description}](./performance-${name}.svg)`;
}

export function folded(summary, markdown) {
  return `<details><summary>${summary}</summary>\n\n${markdown}\n\n</details>`;
}
