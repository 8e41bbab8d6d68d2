import { FILTERS } from './examples.js';

interface Described {
  readonly name: string;
  readonly description: string;
}

interface Family {
  readonly title: string;
  readonly folder: string;
  readonly filters: readonly (Described & { readonly params: readonly Described[] })[];
}

export interface Entry extends Described {
  readonly family: string;
  /** The description's first sentence. */
  readonly summary: string;
  /** Its page in the reference. */
  readonly page: string;
  /** Each parameter's description. */
  readonly params: ReadonlyMap<string, string>;
}

/** What the gallery opens on. The rest follow by family. */
const FIRST =
  `bloom halftone swirl look smoothToon glassSphere tiltShift sobelEdgeDetection pixellate zoomBlur
  falseColor kuwahara dither gaussianBlur sketch polkaDot`.split(/\s+/);

// scripts/make-reference.mjs writes this from the doc comments. A filter added since is listed without words.
const families = Object.values(
  import.meta.glob<Family[]>('../../../filters/families.json', { eager: true, import: 'default' }),
).flat();

const plain = (markdown = ''): string => markdown.replace(/`|\{@link |\}/g, '').replaceAll('\n', ' ');

function entryOf(name: string): Entry {
  const family = families.find(({ filters }) => filters.some((filter) => filter.name === name));
  const filter = family?.filters.find((each) => each.name === name);
  return {
    name,
    family: family?.title ?? 'New',
    page: `/filters/${family?.folder ?? 'index'}.html#${name.toLowerCase()}`,
    description: plain(filter?.description),
    summary: plain(filter?.description).replace(/\. [^]*/, '.'),
    params: new Map(filter?.params.map((param) => [param.name, plain(param.description)])),
  };
}

const listed = families.flatMap(({ filters }) => filters.map(({ name }) => name));
export const CATALOGUE: readonly Entry[] = [...new Set([...FIRST, ...listed, ...FILTERS.keys()])]
  .filter((name) => FILTERS.has(name))
  .map(entryOf);

const normal = (text: string): string =>
  text.toLowerCase().replaceAll('colour', 'color').replaceAll('grey', 'gray');

/** The filters that have every word of `query`. Those that have them in their names come first. */
export function search(query: string, family: string): Entry[] {
  const words = normal(query).split(/\s+/);
  const holds = (text: string): boolean => words.every((word) => normal(text).includes(word));
  const rank = ({ name }: Entry): number => Number(holds(name)) + Number(normal(name) === words.join(''));
  return CATALOGUE.filter((entry) => !family || entry.family === family)
    .filter((entry) => holds(`${entry.name} ${entry.family} ${entry.description}`))
    .sort((a, b) => rank(b) - rank(a));
}
