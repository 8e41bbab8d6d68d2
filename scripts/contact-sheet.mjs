// Draws every filter on one picture, to look them over.
// Usage: node scripts/contact-sheet.mjs <picture> <output.png> [pattern of filter names]
import sharp from 'sharp';
import { loadSource } from './load-source.mjs';
import { writeSheet } from './sheet.mjs';

const [input, output, pattern = ''] = process.argv.slice(2);
const { capture, createHeadlessContext, load, Picture } = await loadSource();
const { factories, sampleOf } = await load('/test/support/samples.js');
const [WIDTH, HEIGHT, COLUMNS] = [192, 128, 9];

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
for (const name of names)
  cells.push([name, await capture(await sampleOf(name, source), { size: [WIDTH, HEIGHT] })]);
await writeSheet(output, cells, COLUMNS);
