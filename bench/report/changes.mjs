/** Ratios move by about this much from run to run. */
const NOISE = 1.2;

const isOurs = (name) => /^Framepipe/.test(name);

/** Each contender's time over the first's. That is a lead where the first is ours and the other is not, and else a cost. */
function ratiosOfJob({ name, results: [first, ...others] }) {
  return others
    .filter(({ median }) => median !== undefined)
    .map((other) => ({
      label: `${name}: ${other.name}`,
      ratio: other.median / first.median,
      isLead: isOurs(first.name) && !isOurs(other.name),
    }));
}

/** Every cell such as `1.9×` in a script's tables, named by the words in its row and by its column's number. */
function ratiosOfMarkdown(markdown) {
  return markdown.split('\n').flatMap((line) => {
    const cells = line.split('|').map((cell) => cell.trim());
    const words = cells.slice(1).filter((cell) => /[a-z]{2}/i.test(cell));
    return cells.flatMap((cell, column) => {
      const ratio = Number(/([\d.]+)×\)?$/.exec(cell)?.[1]);
      const label = `${words.join(', ')}, column ${column}`;
      return ratio && words.length ? { label, ratio, isLead: !words.some(isOurs) } : [];
    });
  });
}

const ratiosOf = (figures) => (typeof figures === 'string' ? ratiosOfMarkdown : ratiosOfJob)(figures);

/** A line for each ratio that has moved by more than its noise. */
export function changes(file, before, after) {
  if (!before) return [];
  const old = new Map(ratiosOf(before).map(({ label, ratio }) => [label, ratio]));
  return ratiosOf(after).flatMap(({ label, ratio, isLead }) => {
    const was = old.get(label);
    if (!was || Math.max(ratio / was, was / ratio) <= NOISE) return [];
    const verdict = ratio > was === isLead ? 'better' : 'WORSE ';
    return `${verdict} ${was.toFixed(2)}× → ${ratio.toFixed(2)}×  ${file.split(/[/.]/)[0]}, ${label}`;
  });
}

export function printChanges(lines) {
  console.log(`\n${lines.toSorted().join('\n') || 'No ratio has moved by more than its noise.'}`);
}
