import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { ffmpeg } from '../../support/ffmpeg.js';
import { decodeFrames, probe, scratchFolder } from '../../support/written.js';

/** Runs the example on a terminal, and gives its exit code, its messages and its progress bars. */
async function run(...args) {
  const said = vi.spyOn(console, 'error').mockImplementation(() => {});
  const drawn = vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
  const { argv, stderr } = process;
  const { isTTY, columns } = stderr;
  process.argv = ['node', 'example', ...args];
  Object.assign(stderr, { isTTY: true, columns: 80 });
  try {
    vi.resetModules();
    await import('../../../examples/apply-preset.mjs');
    return { code: process.exitCode, said: said.mock.calls.flat(), drawn: drawn.mock.calls.join('') };
  } finally {
    Object.assign(process, { argv, exitCode: undefined });
    Object.assign(stderr, { isTTY, columns });
    vi.restoreAllMocks();
  }
}

test('the example applies a preset to pictures and movies, and goes on past a bad file', async () => {
  const [input, output] = [scratchFolder(), join(scratchFolder(), 'new')];
  const red = ['-f', 'lavfi', '-i', 'color=red:s=64x48:d=0.4'];
  writeFileSync(join(input, 'bad.mp4'), 'not a movie');
  writeFileSync(join(input, 'clip.MOV'), ffmpeg([[...red, '-f', 'lavfi', '-i', 'sine=d=0.4', 'out.mov']]));
  writeFileSync(join(input, 'still.png'), ffmpeg([[...red, '-frames:v', '1', 'out.png']]));
  const preset = join(input, 'invert.json');
  const nodes = [{ filter: 'colorInvert', inputs: [{ asset: 'input' }] }];
  writeFileSync(preset, JSON.stringify({ version: 1, nodes, outputs: [{ node: 0 }] }));

  const { code, said, drawn } = await run(preset, input, output);
  expect([code, said]).toEqual([
    1,
    [expect.stringMatching(/^bad\.mp4: /), expect.stringMatching(/^Wrote 2 of 3/)],
  ]);
  expect(drawn).toMatch(/█{15}░{15} {2}50% clip\.MOV/);
  expect(readdirSync(output)).toEqual(['clip.MOV', 'still.png']);
  const movie = join(output, 'clip.MOV');
  expect(probe(movie)).toMatchObject({ frames: 10, audio: { codec_name: 'aac' } });
  const still = { data: await sharp(join(output, 'still.png')).ensureAlpha().raw().toBuffer() };
  for (const image of [still, decodeFrames(movie)[9]])
    expect(maxDifference(image, [0, 255, 255])).toBeLessThanOrEqual(4);

  expect((await run('examples/warm-film.json', output, scratchFolder())).code).toBe(undefined);
  expect((await run(preset, input, `${input}/.`)).said).toEqual([expect.stringMatching(/originals/)]);
});
