// Compares each filter with the outputs of GPUImage's own shaders, and prints the tally.
// Usage: node scripts/compare-gpuimage.mjs <folder with cases.json> [pattern of filter names]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { maxDifference, shareNear } from '../test/support/compare.js';
import { premultiplied } from '../test/support/images.js';
import { loadSource } from './load-source.mjs';

const [folder, pattern = ''] = process.argv.slice(2);
const { capture, createHeadlessContext, filters, Picture } = await loadSource();
const context = await createHeadlessContext();

async function read(name) {
  const { data, info } = await sharp(join(folder, name))
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

async function render({ filter, params, inputs, outputSize }) {
  const node = filters[filter]({ ...params, outputSize, context });
  for (const input of inputs) (await Picture.load(await read(join('inputs', input)), { context })).pipe(node);
  return capture(node, { premultiplied: true });
}

/** Whether the case's pass mark is met, and the figure behind that. */
function judge(entry, ours, theirs) {
  const largest = maxDifference(ours, theirs);
  if (entry.class === 'exact') return [largest <= 2, `${largest} levels`];
  const errors = Array.from(ours.data, (level, index) => Math.abs(level - theirs.data[index]));
  if (entry.class === 'kernel') {
    const psnr =
      10 * Math.log10((255 ** 2 * errors.length) / errors.reduce((sum, error) => sum + error ** 2, 0));
    return [psnr >= (entry.minPsnr ?? 40), `${psnr.toFixed(1)} dB`];
  }
  const pixels = Array.from({ length: errors.length / 4 }, (_, index) => index);
  if (entry.corners) {
    const found = pixels
      .filter((index) => ours.data[index * 4] > 127)
      .map((index) => [index % ours.width, Math.floor(index / ours.width)]);
    const share = Math.min(shareNear(found, entry.corners), shareNear(entry.corners, found));
    return [share >= 0.85, `${(100 * share).toFixed(0)}% of corners`];
  }
  // As that case's note says, a direction is undefined where there is no gradient.
  const isFlat = (index) => entry.filter === 'directionalSobelEdgeDetection' && !theirs.data[index * 4];
  const isOff = (index) => Math.max(...errors.slice(index * 4, index * 4 + (isFlat(index) ? 1 : 4))) > 2;
  const share = pixels.filter(isOff).length / pixels.length;
  return [share <= (entry.maxShare ?? 0.02), `${(100 * share).toFixed(1)}% off`];
}

async function outcomeOf(entry) {
  if (!filters[entry.filter]) return ['left out'];
  const theirs = await read(entry.corrected ?? entry.expected);
  const isStraight = entry.alpha === 'straight' || (entry.filter === 'mask' && entry.corrected);
  const [passed, figure] = judge(entry, await render(entry), isStraight ? premultiplied(theirs) : theirs);
  if (passed) return [entry.corrected ? 'matches the corrected image' : 'matches', figure];
  return [entry.quirk && !entry.corrected ? 'differs where the original has a quirk' : 'MISSES', figure];
}

const tally = {};
for (const entry of JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8'))) {
  if (!new RegExp(pattern).test(entry.filter)) continue;
  const [outcome, figure = ''] = await outcomeOf(entry).catch((error) => ['MISSES', error.message]);
  tally[outcome] = (tally[outcome] ?? 0) + 1;
  if (pattern || !outcome.startsWith('matches')) console.log(`${entry.expected}: ${outcome} ${figure}`);
}
console.table(tally);
