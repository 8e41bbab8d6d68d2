// Draws each ISF file of a folder on two pictures, counts those that draw, and lays them out to be looked over.
// Usage: node scripts/isf-sheet.mjs <folder> <output.png> [pattern of file names]
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { loadSource } from './load-source.mjs';
import { writeSheet } from './sheet.mjs';

const [folder, output, pattern = ''] = process.argv.slice(2);
const { capture, createHeadlessContext, FrameSource, inspectNode, load } = await loadSource();
const { fromIsf } = await load('framepipe/shaders');
const [WIDTH, HEIGHT, FRAMES] = [120, 72, 3];

const context = await createHeadlessContext();
const pictures = await Promise.all(
  ['lake', 'balloons'].map((name) =>
    sharp(`docs/public/samples/${name}.jpg`).resize(WIDTH, HEIGHT).ensureAlpha().raw().toBuffer(),
  ),
);

/** A few frames, so that buffers fill. */
async function draw(name) {
  const [fragment, vertex] = ['fs', 'vs']
    .map((ending) => join(folder, `${name}.${ending}`))
    .map((file) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined));
  const filter = fromIsf(fragment, { name, vertex })({ context });
  if ('progress' in filter.params) filter.set({ progress: 0.4 });
  const sources = inspectNode(filter)
    .inputs.slice(0, filter.definition.inputCount || 1)
    .map((_, input) => new FrameSource({ context }).addTarget(filter, input));
  try {
    for (let frame = 0; frame < FRAMES; frame++) {
      const init = { format: 'RGBA', codedWidth: WIDTH, codedHeight: HEIGHT, timestamp: 1e6 + frame * 1e5 };
      sources.forEach((source, input) => source.push(pictures[input % 2], init));
      context.render();
    }
    return await capture(filter);
  } finally {
    for (const node of [filter, ...sources]) node.dispose();
  }
}

const names = readdirSync(folder)
  .flatMap((file) => /(.*)\.fs$/.exec(file)?.[1] ?? [])
  .filter((name) => new RegExp(pattern).test(name));
const cells = [];
// Each is reported by its capture too.
context.on('error', () => {});
for (const name of names) {
  await draw(name).then(
    (pixels) => cells.push([name, pixels]),
    (error) => console.log(`${error.code}: ${error.message}`),
  );
}
console.log(`${cells.length} of ${names.length} compile and draw.`);
await writeSheet(output, cells, 16);
context.dispose();
