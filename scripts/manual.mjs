// The manual is read in the repository as well as on the site. These keep its pages whole in both.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';

const GENERATED = /^(api|filters|\.vitepress)\b/;
const EXAMPLE = /^(?:<!-- prettier-ignore -->\n)?(```\w+ \[(examples\/[\w.-]+)\]\n)[^]*?^```$/gm;
const SOURCE_LINK = /\]\((?:\.\.\/)*(src[\w/.-]*)#(\w+)\)/g;
const DECLARATION = /^export (?:async |abstract )?(?:class|function|const|interface|type) (\w+)/gm;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => name.replaceAll('\\', '/'))
    .sort();

/** The pages that people write. */
export const PAGES = filesIn('docs')
  .filter((name) => name.endsWith('.md') && !GENERATED.test(name))
  .map((name) => `docs/${name}`)
  .concat('README.md');

/** The paths of the examples that a page shows. */
export const examplesOn = (markdown) => Array.from(markdown.matchAll(EXAMPLE), ({ 2: path }) => path);

/** The files in `src` that export each name. */
export function readDeclarations() {
  const files = new Map();
  for (const file of filesIn('src').filter((name) => name.endsWith('.ts')))
    for (const [, name] of readFileSync(join('src', file), 'utf8').matchAll(DECLARATION))
      files.set(name, [...(files.get(name) ?? []), `src/${file}`]);
  return files;
}

/** A page's text with its examples copied in afresh, and each link to a name led to the file that declares it. */
export function refreshed(page, declarations) {
  return readFileSync(page, 'utf8')
    .replace(
      EXAMPLE,
      (_, opening, path) => `<!-- prettier-ignore -->\n${opening}${readFileSync(path, 'utf8')}\`\`\``,
    )
    .replace(SOURCE_LINK, (_, path, name) => {
      const files = declarations.get(name);
      if (!files) throw new Error(`${page} links to ${name}, which nothing in src exports.`);
      const file = files.find((candidate) => candidate.startsWith(path)) ?? files[0];
      return `](${posix.relative(dirname(page), file)}#${name})`;
    });
}
