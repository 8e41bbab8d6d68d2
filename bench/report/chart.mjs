const [MARGIN, ROW, TOP] = [16, 19, 58];
const TICKS = [0.25, 0.5, 1, 2, 4, 8];

/** An image cannot choose its font, so this allows for a wide one, such as DejaVu Sans. */
const widthOf = (text) => 6.8 * text.length;
const scaled = (ratio) => 56 * Math.log2(Math.min(Math.max(ratio, 0.2), 12) / 0.2);
const escape = (text) => text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Our time beside the fastest other library's. A plain copy is a floor, and no peer. */
function againstBestPeer({ name, results: [ours, ...others] }) {
  const [best] = others
    .filter((each) => !/^Framepipe|copy/i.test(each.name))
    .sort((a, b) => a.median - b.median);
  return best && /^Framepipe/.test(ours.name)
    ? { name, peer: best.name, ratio: best.median / ours.median }
    : [];
}

/** An SVG with a bar for each job that has a peer, on a log scale. */
export function chart(title, jobs) {
  const bars = jobs.flatMap(againstBestPeer).sort((a, b) => b.ratio - a.ratio);
  const labels = Math.ceil(MARGIN + Math.max(0, ...bars.map(({ name }) => widthOf(name))));
  const across = (ratio) => labels + scaled(ratio);
  const ends = bars.map(({ peer, ratio }) => across(Math.max(ratio, 1)) + widthOf(` 00.0× ${peer}`));
  const width = Math.ceil(MARGIN + Math.max(across(Infinity), ...ends));
  const height = TOP + bars.length * ROW + 10;
  const grid = TICKS.map(
    (tick) => `<path d="M${across(tick)} ${TOP - 4}V${height - 8}" stroke="${tick === 1 ? '#555' : '#ddd'}"/>
<text x="${across(tick)}" y="${TOP - 10}" text-anchor="middle">${tick}×</text>`,
  );
  const rows = bars.map(({ name, peer, ratio }, index) => {
    const y = TOP + index * ROW;
    const [left, right] = [across(1), across(ratio)].sort((a, b) => a - b).map(Math.round);
    const color = ratio >= 2 ? '#1a7f5a' : ratio >= 1 ? '#7fb8a2' : '#c8553d';
    return `<text x="${labels - 8}" y="${y + 12}" text-anchor="end">${escape(name)}</text>
<rect x="${left}" y="${y + 2}" width="${right - left}" height="${ROW - 5}" fill="${color}"/>
<text x="${right + 6}" y="${y + 12}">${ratio.toFixed(1)}× <tspan fill="#666">${escape(peer)}</tspan></text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="11" fill="#222">
<rect width="${width}" height="${height}" rx="8" fill="#fff"/>
<text x="${MARGIN}" y="24" font-size="14" font-weight="bold">${escape(title)}</text>
${[...grid, ...rows].join('\n')}
</svg>
`;
}
