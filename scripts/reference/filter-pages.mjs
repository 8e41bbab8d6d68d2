const INTRODUCTION = `Every filter is a function from \`framepipe/filters\`, and a bundle holds only those that it imports.

- Each also takes \`outputSize: [width, height]\`, and \`bypass: true\` to pass its first input on.
- A parameter's range is what suits a slider. Other values work too, up to its limits.
- Changing a number compiles no shader.
- Lengths in pixels are full-size pixels, so a reduced preview looks like the export. Reads past the edge repeat the edge.
- Filters work on the stored values, with no conversion to linear light. Luminance is 0.2125 r + 0.7154 g + 0.0721 b.

Each filter is shown at settings that suit it, and the dots of corner and line detectors are enlarged. Nearly all start from this picture:

![Hot-air balloons over fields](/samples/balloons.jpg){width=320}`;

/** An ellipsis at which no line breaks. */
const TO = '…\u2060';

const SHAPES = {
  boolean: '`true`, `false`',
  point: `[x,&nbsp;y] in 0${TO}1`,
  size: '[width, height]',
  rect: '[x, y, width, height]',
  color: `RGB or RGBA in 0${TO}1`,
  points: 'A list of pairs',
};

const span = (ends) => ends.map((end) => end.toLocaleString('en').replace('-', '−')).join(TO);

function literal(value) {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value === 'string') return `'${value}'`;
  return String(typeof value === 'number' ? Number(value.toPrecision(4)) : value);
}

function defaultOf({ default: value }) {
  if (value === undefined) return 'unset';
  const rows = Array.isArray(value[0]) ? value : [value];
  return rows.map((row) => `\`${literal(row)}\``).join('<br>');
}

function valuesOf({ type, range, limits, unit, options, default: value }) {
  if (type === 'choice') return options.map((option) => `\`${literal(option)}\``).join(', ');
  if (type === 'vector') return `${value.length}&nbsp;numbers`;
  if (type === 'matrix') return `${value.length} rows of&nbsp;${value[0].length}`;
  if (!range) return SHAPES[type] ?? '';
  const useful = [span(range), unit].filter(Boolean).join(' ') + (type === 'integer' ? ', whole' : '');
  return limits && span(limits) !== span(range)
    ? `${useful}<br><small>limits ${span(limits)}</small>`
    : useful;
}

/** The Markdown of the filter reference, by page. `apiPages` has the page of each other public name. */
export function filterPages(families, apiPages) {
  const filterLinks = new Map(
    families.flatMap(({ folder, filters }) =>
      filters.map(({ name }) => [name, `[\`${name}\`](${folder}.md#${name.toLowerCase()})`]),
    ),
  );

  const apiLinks = [...apiPages].map(([name, page]) => [name, `[\`${name}\`](../api/${page})`]);
  const links = new Map([...apiLinks, ...filterLinks]);

  /** `own` are names that mean the filter itself or a parameter, even if something else has them. */
  const linked = (comment, own = []) =>
    comment
      .replace(/\{@link (\w+) ?\}/g, '`$1`')
      .replace(/`(\w+)`/g, (code, name) => (!own.includes(name) && links.get(name)) || code);

  function section({ name, description, params }) {
    const own = [name, ...params.map((param) => param.name)];
    const rows = params.map((param) => {
      const meaning = linked(param.description, own).replaceAll('\n', ' ');
      return `| \`${param.name}\` | ${defaultOf(param)} | ${valuesOf(param)} | ${meaning} |`;
    });
    return [
      `## ${name}`,
      `<FilterPicture name="${name}" />`,
      linked(description, own),
      `[Try it](/demos/playground.md?filter=${name})`,
      rows.length && ['| Parameter | Default | Range | Meaning |', '| - | - | - | - |', ...rows].join('\n'),
    ];
  }

  const page = (...blocks) => `${blocks.flat(2).filter(Boolean).join('\n\n')}\n`;
  const contents = families.map(({ folder, title, filters }) => [
    `## [${title}](${folder}.md)`,
    filters.map(({ name }) => links.get(name)).join(' '),
  ]);
  return Object.fromEntries([
    ['index', page(`# The ${filterLinks.size} filters`, INTRODUCTION, contents)],
    ...families.map(({ folder, title, introduction, filters }) => [
      folder,
      page(`# ${title}`, linked(introduction), filters.map(section)),
    ]),
  ]);
}
