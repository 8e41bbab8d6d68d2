const [WIDTH, HEIGHT, LEFT, GAP] = [720, 70, 56, 34];

/** An SVG with one panel for each series, from zero. `marks` are the minutes of events. */
export function plot(minutes, series, marks) {
  const end = minutes.at(-1);
  const x = (minute) => (LEFT + (minute / end) * (WIDTH - LEFT - 16)).toFixed(1);
  const text = (left, top, words, anchor = 'start') =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}">${words}</text>`;
  const panels = Object.entries(series).map(([name, values], index) => {
    const top = GAP + index * (HEIGHT + GAP);
    const highest = Number((1.2 * Math.max(...values)).toPrecision(2));
    const y = (value) => (top + HEIGHT * (1 - value / highest)).toFixed(1);
    return [
      text(LEFT, top - 8, name),
      text(LEFT - 6, top + 9, highest, 'end'),
      text(LEFT - 6, top + HEIGHT, 0, 'end'),
      `<rect x="${LEFT}" y="${top}" width="${x(end) - LEFT}" height="${HEIGHT}" fill="#f3f4f6"/>`,
      ...marks.map(
        (minute) => `<path d="M${x(minute)} ${top}v${HEIGHT}" stroke="#c2410c" stroke-dasharray="3"/>`,
      ),
      `<polyline points="${values.map((value, at) => `${x(minutes[at])},${y(value)}`).join(' ')}" fill="none" stroke="#1d4ed8" stroke-width="1.5"/>`,
    ].join('');
  });
  const bottom = panels.length * (HEIGHT + GAP);
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) =>
    text(x(share * end), bottom + 16, Number((share * end).toPrecision(2)), 'middle'),
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 42}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
${[...panels, ...ticks, text(x(end / 2), bottom + 34, 'Minutes. Each dashed line is a lost context.', 'middle')].join('\n')}
</svg>
`;
}
