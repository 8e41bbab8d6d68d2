import { againstBestPeer } from './tables.mjs';

/** As wide as a phone, with each job's name above its bar. */
const [WIDTH, MARGIN, TOP, ROW, FONT] = [360, 10, 50, 38, 12];
const TICKS = [0.25, 0.5, 1, 2, 4, 8];
const [LEAST, MOST] = [0.2, 12];

/** An image cannot choose its font, so this allows for a wide one, such as DejaVu Sans. */
const widthOf = (text) => 0.56 * FONT * text.length;
const escape = (text) => text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function across(ratio) {
  const share = Math.log(Math.min(Math.max(ratio, LEAST), MOST) / LEAST) / Math.log(MOST / LEAST);
  return Math.round(MARGIN + share * (WIDTH - 2 * MARGIN));
}

function row({ name, peer, ratio }, index) {
  const y = TOP + index * ROW;
  const [left, right] = [across(1), across(ratio)].sort((a, b) => a - b);
  const color = ratio >= 2 ? '#1a7f5a' : ratio >= 1 ? '#7fb8a2' : '#c8553d';
  const room = WIDTH - 2 * MARGIN;
  const squeezed = widthOf(name) > room ? ` textLength="${room}" lengthAdjust="spacingAndGlyphs"` : '';
  const library = peer.replace(/^12 × |^VideoFrame on a |,.*| and .*| after .*| from .*/g, '');
  const place = ratio >= 1 ? `x="${left - 5}" text-anchor="end"` : `x="${right + 5}"`;
  return `<text x="${MARGIN}" y="${y + 13}"${squeezed}>${escape(name)}</text>
<rect x="${left}" y="${y + 18}" width="${Math.max(right - left, 1)}" height="13" fill="${color}"/>
<text ${place} y="${y + 29}" fill="#666" font-size="11"><tspan fill="#222" font-weight="bold">${ratio.toFixed(1)}×</tspan> ${escape(library)}</text>`;
}

/** An SVG with a bar for each job that has a peer, on a log scale. */
export function chart(title, jobs) {
  const bars = jobs.flatMap(againstBestPeer).sort((a, b) => b.ratio - a.ratio);
  const height = TOP + bars.length * ROW + 6;
  const grid = TICKS.map(
    (tick) => `<path d="M${across(tick)} ${TOP - 3}V${height - 6}" stroke="${tick === 1 ? '#bbb' : '#eee'}"/>
<text x="${across(tick)}" y="${TOP - 8}" text-anchor="middle" fill="#666">${tick}×</text>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH * 1.25}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="${FONT}" fill="#222">
<rect width="${WIDTH}" height="${height}" rx="8" fill="#fff"/>
<text x="${MARGIN}" y="22" font-size="14" font-weight="bold">${escape(title)}</text>
${[...grid, ...bars.map(row)].join('\n')}
</svg>
`;
}
