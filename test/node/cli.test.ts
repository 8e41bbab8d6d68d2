import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { main } from '../../src/cli/main.js';
import { errorOf, sine } from '../support/beeps.js';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { numberOf, upTo } from '../support/numbered.js';
import { makeProject } from '../support/project.js';
import { decodeFrames, probe, scratchFolder } from '../support/written.js';

/** Runs a command on a terminal. `onDraw` hears each thing that is written there, and may interrupt. */
async function run(args, onDraw) {
  const interrupt = new AbortController();
  const said = { out: '', err: '' };
  const stdout = { write: (text) => (said.out += text) };
  const stderr = { isTTY: true, columns: 80, write: (text) => ((said.err += text), onDraw?.(interrupt)) };
  return { code: await main(args, { stdout, stderr }, interrupt.signal), ...said };
}

const failure = (message, code = 1) => ({ code, err: expect.stringMatching(message) });
const pixelsOf = async (path) => ({ data: await sharp(path).ensureAlpha().raw().toBuffer() });
const decoded = (path, ...args) => execFileSync('ffmpeg', ['-v', 'error', '-i', path, ...args, '-']);

test('it explains itself', async () => {
  expect(await run(['--help'])).toMatchObject({
    code: 0,
    out: expect.stringMatching(/apply.*render.*pack.*unpack.*check/s),
  });
  expect((await run(['render', '-h'])).out).toMatch(/--frames FIRST:END/);
  expect(await run(['rendre'])).toMatchObject(failure(/no command 'rendre'/, 2));
  expect(await run(['render', 'a.json'])).toMatchObject(failure(/-o OUTPUT/, 2));
  const { code, out } = await run(['check', 'a.mp4', '--fast', '--json']);
  expect([code, JSON.parse(out)]).toEqual([
    2,
    { ok: false, error: { code: 'USAGE', message: expect.stringContaining('--fast') } },
  ]);
});

test('apply goes on past a bad file, and replaces nothing unasked', async () => {
  const [input, output] = [scratchFolder(), join(scratchFolder(), 'new')];
  const red = ['-f', 'lavfi', '-i', 'color=red:s=64x48:d=0.4'];
  writeFileSync(join(input, 'bad.mp4'), 'not a movie');
  writeFileSync(join(input, 'clip.MOV'), ffmpeg([[...red, '-f', 'lavfi', '-i', 'sine=d=0.4', 'out.mov']]));
  const still = join(input, 'still.png');
  writeFileSync(still, ffmpeg([[...red, '-frames:v', '1', 'out.png']]));
  const preset = join(input, 'invert.json');
  const nodes = [{ filter: 'colorInvert', inputs: [{ asset: 'input' }] }];
  writeFileSync(preset, JSON.stringify({ version: 1, nodes, outputs: [{ node: 0 }] }));

  const { code, out, err } = await run(['apply', preset, input, '-o', output, '--json']);
  expect([code, JSON.parse(out)]).toMatchObject([
    1,
    { ok: false, failed: [{ input: join(input, 'bad.mp4') }] },
  ]);
  expect(err).toMatch(/█{10}░{20} {2}33% \d+:\d\d left {2}clip\.MOV/);
  expect(readdirSync(output)).toEqual(['clip.MOV', 'still.png']);
  const [movie, picture] = [join(output, 'clip.MOV'), join(output, 'still.png')];
  expect(probe(movie)).toMatchObject({ frames: 10, audio: { codec_name: 'aac' } });
  for (const image of [await pixelsOf(picture), decodeFrames(movie)[9]])
    expect(maxDifference(image, [0, 255, 255])).toBeLessThanOrEqual(4);

  const warm = ['apply', 'examples/warm-film.json', still, '-o'];
  const before = readFileSync(picture);
  expect(await run([...warm, picture])).toMatchObject(failure(/exists already.*--force/));
  expect(readFileSync(picture)).toEqual(before);
  expect(await run([...warm, `${input}/.`, '--force'])).toMatchObject(failure(/originals/));
  expect((await run([...warm, picture, '--force'])).code).toBe(0);
  expect(readFileSync(picture)).not.toEqual(before);
});

test('ranges join with no second encoding and no seam', async () => {
  const { project, at } = makeProject();
  const parts = ['19:', '0:7', '7:19'].map((frames) => [frames, at(`${parseInt(frames)}.mp4`)]);
  for (const [frames, part] of parts)
    expect(await run(['render', project, '--frames', frames, '-o', part])).toMatchObject({ code: 0 });
  const [last, first, middle] = parts.map(([, part]) => part);
  const join = (...paths) => run(['join', project, ...paths, '-o', at('film.mp4')]);
  expect(await join(first, last)).toMatchObject(failure(/Frames 7:19 are missing/));
  expect(await join(first, first, middle, last)).toMatchObject(failure(/another range holds/));
  expect(await join(at('my clips/a.mp4'))).toMatchObject(failure(/not a whole range/));
  expect(await join(last, first, middle)).toMatchObject({ code: 0 });

  const frames = decodeFrames(at('film.mp4'));
  expect(frames.map((frame) => numberOf(frame))).toEqual(upTo(30).map((index) => 10 + index));
  const packetsOf = (path) =>
    String(decoded(path, '-an', '-c', 'copy', '-f', 'framemd5'))
      .match(/[\da-f]{32}$/gm)
      .slice(1);
  expect(packetsOf(at('film.mp4'))).toEqual([first, middle, last].flatMap(packetsOf));
  expect(probe(at('film.mp4')).times.sort((a, b) => a - b)).toEqual(
    upTo(30).map((index) => expect.closeTo(index / 30, 4)),
  );

  // The sound is, sample for sample, that of a render in one piece.
  expect((await run(['render', project, '-o', at('whole.mp4')])).code).toBe(0);
  const soundOf = (path) =>
    new Float32Array(new Uint8Array(decoded(path, '-af', 'pan=mono|c0=c0', '-f', 'f32le')).buffer);
  expect(soundOf(at('film.mp4'))).toEqual(soundOf(at('whole.mp4')));
  expect(errorOf(soundOf(at('film.mp4')).subarray(0, 47000), sine(300, 0.2))).toBeLessThan(0.03);
});

test("a project's assets resolve only inside its folder", async () => {
  const outside = makeProject().at('tone.wav');
  for (const [name, message] of [
    [outside, /clips\[1\]\.source.*lies outside/],
    ['../tone.wav', /lies outside/],
    ['link.wav', /lies outside/],
    ['gone.wav', /clips\[1\]\.source needs the asset 'gone.wav'/],
    ['list.mp4', /playlist/],
  ]) {
    const { project, at } = makeProject('tone.wav', name);
    symlinkSync(outside, at('link.wav'));
    writeFileSync(at('list.mp4'), '#EXTM3U\n');
    expect(await run(['render', project, '-o', at('film.mp4')])).toMatchObject(failure(message));
  }
});

test('an interrupted render leaves the folder as it was', async () => {
  const { project, folder, at } = makeProject();
  writeFileSync(at('film.mp4'), 'the old one');
  const before = readdirSync(folder);
  const { code } = await run(['render', project, '-o', at('film.mp4'), '--force'], (interrupt) =>
    interrupt.abort(),
  );
  expect([code, readdirSync(folder), readFileSync(at('film.mp4'), 'utf8')]).toEqual([
    130,
    before,
    'the old one',
  ]);
});

test('a gift is packed from PNGs, checked, and unpacked to PNGs and to a WebM that packs again', async () => {
  const at = (name) => join(folder, name);
  const folder = scratchFolder();
  mkdirSync(at('art'));
  const alphas = { 1: 255, 2: 128, 10: 0 };
  for (const [name, alpha] of Object.entries(alphas)) {
    const background = { r: 0, g: 200, b: 0, alpha: alpha / 255 };
    await sharp({ create: { width: 32, height: 32, channels: 4, background } }).toFile(
      at(`art/frame${name}.png`),
    );
  }
  expect(await run(['pack', at('art'), '--fps', '10', '-o', at('a.mp4')])).toMatchObject({ code: 0 });
  expect(await run(['unpack', at('a.mp4'), '-o', at('a.webm')])).toMatchObject({ code: 0 });
  expect(await run(['pack', at('a.webm'), '-o', at('b.mp4')])).toMatchObject({ code: 0 });
  expect(await run(['unpack', at('b.mp4'), '-o', at('out')])).toMatchObject({ code: 0 });
  const frames = await Promise.all(readdirSync(at('out')).map((name) => pixelsOf(at(`out/${name}`))));
  expect(frames.map(({ data }) => data[3])).toEqual(
    Object.values(alphas).map((alpha) => expect.closeTo(alpha, -1)),
  );
  expect(frames[1].data[1]).toBeCloseTo(200, -1.2);
  expect(await run(['unpack', at('b.mp4'), '-o', at('out')])).toMatchObject(failure(/exists already/));

  expect(await run(['check', at('a.mp4')])).toMatchObject({ code: 0, out: 'vap, 32×32, 3 frames\n' });
  await run(['pack', at('art'), '--alpha-scale', '0.5', '-o', at('small.mp4')]);
  const { code, out } = await run(['check', at('small.mp4'), '--json']);
  expect([code, JSON.parse(out).warnings]).toMatchObject([3, [{ kind: 'small-mask' }]]);
});
