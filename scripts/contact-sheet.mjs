// Draws every filter on one picture, to look them over.
// Usage: node scripts/contact-sheet.mjs <picture> <output.png> [pattern of filter names]
import sharp from 'sharp';
import { loadSource } from './load-source.mjs';

const [input, output, pattern = ''] = process.argv.slice(2);
const { capture, createHeadlessContext, load, Picture } = await loadSource();
const { factories, sampleOf } = await load('/test/support/samples.js');
const [WIDTH, HEIGHT, LABEL, COLUMNS] = [192, 128, 18, 9];

const context = await createHeadlessContext();
const source = await Picture.load(
  await sharp(input)
    .resize(2 * WIDTH, 2 * HEIGHT)
    .png()
    .toBuffer(),
  { context },
);
const names = factories()
  .map(([name]) => name)
  .filter((name) => new RegExp(pattern).test(name));

const cells = [];
for (const [index, name] of names.entries()) {
  const [left, top] = [(index % COLUMNS) * (WIDTH + 2), Math.floor(index / COLUMNS) * (HEIGHT + LABEL)];
  const { data } = await capture(await sampleOf(name, source), { size: [WIDTH, HEIGHT] });
  const label = `<svg width="${WIDTH}" height="${LABEL}"><text x="2" y="13" font-size="12" font-family="sans-serif" fill="#fff">${name}</text></svg>`;
  cells.push({
    input: Buffer.from(data),
    raw: { width: WIDTH, height: HEIGHT, channels: 4 },
    left,
    top: top + LABEL,
  });
  cells.push({ input: Buffer.from(label), left, top });
}
const [width, height] = [COLUMNS * (WIDTH + 2), Math.ceil(names.length / COLUMNS) * (HEIGHT + LABEL)];
await sharp({ create: { width, height, channels: 3, background: '#446' } })
  .composite(cells)
  .toFile(output);
