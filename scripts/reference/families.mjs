import { readFileSync } from 'node:fs';

const read = (path) => readFileSync(new URL(`../../src/filters/${path}`, import.meta.url), 'utf8');

/** The folders of `framepipe/filters`, by title. Each one's index opens with a comment: its title, then its introduction. */
export function readFamilies() {
  const families = Array.from(read('index.ts').matchAll(/from '\.\/(\w+)\/index\.js'/g), ([, folder]) => {
    const [, comment] = /^\/\*\*\n(.*?)\n \*\//s.exec(read(`${folder}/index.ts`));
    const [title, ...paragraphs] = comment.replace(/^ \* ?/gm, '').split('\n\n');
    return { folder, title, introduction: paragraphs.join('\n\n') };
  });
  return families.sort((a, b) => a.title.localeCompare(b.title));
}
