import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { MarkdownRenderer } from 'vitepress';

const SOURCE_LINK = /^(?:\.\.\/)+src\/([\w/.-]*)(?:#(\w+))?$/;

/** The reference's page for a name in a file of `src`, or for a folder of filters. */
function referenceFor(path: string, name?: string): string {
  const [entry, family] = path.split('/');
  if (entry === 'filters') {
    const page = `/filters/${family || 'index'}.md`;
    if (!name) return page;
    const isListed =
      existsSync(`docs${page}`) && readFileSync(`docs${page}`, 'utf8').includes(`## ${name}\n`);
    if (isListed) return `${page}#${name.toLowerCase()}`;
  }
  for (const folder of [`/api/framepipe/${entry}`, '/api/framepipe']) {
    // Pages whose names differ only in case are numbered.
    const files = existsSync(`docs${folder}`) ? readdirSync(`docs${folder}`) : [];
    const file = files.find((each) => each.replace(/(-\d)?\.md$/, '') === name);
    if (file) return `${folder}/${file}`;
  }
  // The build reports this as a dead link.
  return `/api/${name}.md`;
}

/** The references are not committed, so the manual links to their source. On the site such a link opens the reference. */
export function linkToReference({ core }: MarkdownRenderer): void {
  core.ruler.push('reference-links', ({ tokens }) => {
    for (const token of tokens.flatMap(({ children }) => children ?? [])) {
      const link = SOURCE_LINK.exec(token.attrGet('href') ?? '');
      if (link) token.attrSet('href', referenceFor(link[1]!, link[2]));
    }
  });
}
