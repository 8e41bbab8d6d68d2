// The manual's examples that need no page.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { capture } from 'framepipe';
import { expect, onTestFinished, test } from 'vitest';
import { colorFringe } from '../../../examples/color-fringe.js';
import { duotone } from '../../../examples/duotone.js';
import { Replay } from '../../../examples/replay.js';
import { softFocus } from '../../../examples/soft-focus.js';
import { maxDifference } from '../../support/compare.js';
import { ffmpeg } from '../../support/ffmpeg.js';
import { setUp } from '../../support/headless.js';
import { flat, paint, pixelAt, slice } from '../../support/images.js';
import { upTo } from '../../support/numbered.js';
import { decodeFrames, probe, scratchFolder } from '../../support/written.js';

const grey = (level) => [level, level, level, 255];
const blackThenWhite = paint(128, 2, (x) => grey(x < 64 ? 0 : 255));

async function through(filter) {
  const { picture } = await setUp();
  return capture((await picture(blackThenWhite)).pipe(filter));
}

test('duotone maps black and white to its two colours', async () => {
  const image = await through(duotone({ dark: [0, 0, 0.2] }));
  expect([pixelAt(image, 0, 0), pixelAt(image, 127, 0)]).toEqual([
    [0, 0, 51, 255],
    [255, 204, 102, 255],
  ]);
});

test('colorFringe moves red and blue apart', async () => {
  const expected = paint(128, 2, (x) => [...[68, 64, 60].map((edge) => (x < edge ? 0 : 255)), 255]);
  expect(maxDifference(await through(colorFringe()), expected)).toBeLessThanOrEqual(1);
});

test('softFocus spreads light into the dark side only', async () => {
  const image = await through(softFocus());
  expect([pixelAt(image, 0, 0), pixelAt(image, 64, 0)]).toEqual([grey(0), grey(255)]);
  // Half a pixel from the edge, a Gaussian of σ 12 has 48.3% of the light, and the filter mixes in half of that.
  expect(Math.abs(pixelAt(image, 63, 0)[0] - 0.483 * 0.5 * 255)).toBeLessThanOrEqual(2);
});

test('Replay keeps the last 30 frames, even of a loop', async () => {
  const { context, feed } = await setUp();
  const source = feed();
  const { frames } = source.pipe(new Replay());
  for (const index of upTo(100)) source.push(flat(4, 4, grey(index)), { timestamp: (index % 2) * 5e5 });
  context.render();
  expect(frames.map(({ time }) => time)).toEqual(upTo(30).map((index) => (index % 2) / 2));
  expect(pixelAt(await capture(frames[0].framebuffer), 0, 0)).toEqual(grey(70));
  expect(context.stats.references).toBeLessThanOrEqual(31);
});

test('the watermark script grades a movie, keeps its sound and puts the logo on every frame', async () => {
  const folder = scratchFolder();
  const [from, logo, to] = ['in.mov', 'logo.png', 'out.mp4'].map((name) => join(folder, name));
  const lavfi = (source) => ['-f', 'lavfi', '-i', source];
  writeFileSync(from, ffmpeg([[...lavfi('color=red:s=256x96:d=0.4'), ...lavfi('sine=d=0.4'), 'out.mov']]));
  writeFileSync(logo, ffmpeg([[...lavfi('color=blue:s=64x64'), '-frames:v', '1', 'out.png']]));
  const { argv } = process;
  onTestFinished(() => void (process.argv = argv));
  process.argv = ['node', 'watermark.mjs', from, logo, to];
  await import('../../../examples/watermark.mjs');

  expect(probe(to)).toMatchObject({ frames: 10, audio: { codec_name: 'aac' } });
  for (const frame of decodeFrames(to)) {
    expect(maxDifference(slice(frame, [216, 24, 16, 16]), [0, 0, 255])).toBeLessThanOrEqual(6);
    const [level] = pixelAt(frame, 0, 0);
    expect(maxDifference(slice(frame, [0, 0, 192, 96]), grey(level))).toBeLessThanOrEqual(3);
  }
});
