/** What TypeDoc's Markdown is better without, or has better words for. */
const REWRITES = [
  // Sections that only repeat the signature above them, or the members below.
  [/^#+ (Inherited from|Overrides|Type Parameters|Extended by)\n\n(.+\n)+\n?/gm, ''],
  // With no link, these name nothing that the reader can look up.
  [/^#+ (Returns|Extends)\n\n((?!.*(\]\(|`Error`)).+\n)+(\n(?=[#*])|\n*(?![^]))/gm, ''],
  [/^\*\*\*\n\n?/gm, ''],
  [/^## Constructors\n\n###/m, '##'],
  // An empty description.
  [/\| - \|$/gm, '| |'],
  // A row for a field that its parent's type has just spelled out.
  [/^\| `\w+\.\w+\??` \| [^|]*(\\\|[^|]*)*\|( \|)?\n/gm, ''],
  // The bar before a union's first member, and a list in a cell.
  [/(?<=^|\| )\\\| /gm, ''],
  [/(?<=^\| .*)(\. |\| )- (?=`)/gm, (_, before) => (before === '. ' ? '.<br>' : before)],
  // Type arguments that are the defaults.
  [/\\<`(unknown|ArrayBufferLike)`\\>/g, ''],
  [/`docs\/([\w-]+\.md)`/g, '[The manual](/$1)'],
];

export function polish(markdown) {
  return REWRITES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), markdown);
}
