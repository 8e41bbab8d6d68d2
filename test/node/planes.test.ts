// A writer's frames that are made from decoders' planes, against the same frames as GL draws them.
import { captureFrame, defineFilter, keyframes, Movie, MovieWriter, TextSource, Timeline } from 'framepipe';
import * as filters from 'framepipe/filters';
import { expect, test } from 'vitest';
import { SpareBuffers } from '../../src/media/spare-buffers.js';
import { frameFromPlanes } from '../../src/readback/planes/index.js';
import { withSnapshot } from '../../src/readback/readback.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { chain, growth } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { noise, translucent } from '../support/images.js';

/** No multiple of eight, so that rows end in the middle of a group. */
const [WIDTH, HEIGHT] = [70, 38];

/** Noise, so that most pixels are clamped and a sample out of place would show. */
const clipOf = (space, range = 'tv') =>
  ffmpeg([
    [
      ...['-f', 'lavfi', '-i', `testsrc2=s=${WIDTH}x${HEIGHT}:r=10:d=1,noise=alls=80:allf=t`, '-crf', '8'],
      ...[
        '-colorspace',
        space,
        '-color_range',
        range,
        '-color_primaries',
        'bt709',
        '-color_trc',
        'bt709',
        'out.mp4',
      ],
    ],
  ]);
const CLIP = clipOf('bt709');

function fromPlanes(node, coding) {
  const settings = { size: [WIDTH, HEIGHT], matrix: 'bt709', fullRange: false, ...coding };
  return withSnapshot(node, async (subject) => frameFromPlanes(subject, settings, new SpareBuffers()));
}

/** GL rounds chroma as it interpolates it, and a scene as it stores it. */
async function expectAsDrawn(node, coding, label) {
  const [computed, drawn] = await Promise.all([
    fromPlanes(node, coding),
    captureFrame(node, { format: 'I420', ...coding }),
  ]);
  expect({ ...computed, data: computed?.data.length }, label).toEqual({ ...drawn, data: drawn.data.length });
  const errors = Array.from(drawn.data, (code, index) => computed.data[index] - code);
  expect(Math.max(...errors.map(Math.abs)), label).toBeLessThanOrEqual(1);
  expect(Math.abs(errors.reduce((sum, error) => sum + error) / errors.length), label).toBeLessThan(0.1);
}

const custom = (glsl, more) => defineFilter({ name: 'custom', glsl, ...more })();

test('linear adjustments are computed as they would be drawn, clamps included', async () => {
  const { context } = await setUp();
  const movie = await Movie.open(CLIP, { context });
  const matrix = [
    [0.2, 0.7, 0.1, 0.05],
    [0, 1.1, 0, 0],
    [0.5, 0, 0.5, -0.1],
    [0, 0, 0, 1],
  ];
  const chains = {
    saturation: [filters.saturation({ saturation: 1.3 })],
    'up and down': [filters.brightness({ brightness: 0.4 }), filters.brightness({ brightness: -0.4 })],
    several: [
      filters.contrast({ contrast: 1.2 }),
      filters.hue({ hue: 40 }),
      filters.sepia({ intensity: 0.4 }),
    ],
    others: [filters.exposure({ exposure: 0.3 }), filters.colorInvert(), filters.grayscale()],
    matrix: [filters.colorMatrix({ colorMatrix: matrix })],
    own: [custom('vec3 c = -image.bgr + 1.; // turned\nc *= vec3(.5, 1.0, 2.0e-1);\nreturn c;')],
  };
  for (const [name, steps] of Object.entries(chains)) await expectAsDrawn(chain(movie, ...steps), {}, name);
});

test('it converts between matrices and ranges', async () => {
  const { context } = await setUp();
  await expectAsDrawn(await Movie.open(clipOf('smpte170m', 'pc'), { context }));
  await expectAsDrawn(await Movie.open(CLIP, { context }), { matrix: 'smpte170m', fullRange: true });
});

test('all else is left to be drawn', async () => {
  const { context } = await setUp();
  const movie = await Movie.open(CLIP, { context });
  const steps = [
    filters.gamma({ gamma: 2 }),
    filters.vignette(),
    filters.sharpen({ sharpness: 1 }),
    filters.opacity({ opacity: 0.5 }),
    custom('return image.rgb * image.rgb;'),
    custom('return image.rgb * uv.x;'),
    custom('return image.rgb * float(1 / 2);'),
    custom('vec3 c = image.rgb; return --c + 1.0;'),
    custom('if (image.r > 0.5) return image.bgr;\nreturn image.rgb;'),
    custom('return image.rgb;', { helpers: ['#define rgb bgr'] }),
    custom('return f(image.rgb);', {
      helpers: ['vec3 f(float c) { return vec3(c); }', 'vec3 f(vec3 c) { return c.bgr; }'],
    }),
  ];
  for (const [index, step] of steps.entries())
    expect(await fromPlanes(movie.pipe(step)), `${index}`).toBeUndefined();
  const floats = await setUp({ precision: 'float16' });
  const deep = await Movie.open(CLIP, { context: floats.context });
  expect(await fromPlanes(deep.pipe(filters.saturation({ saturation: 1.3 })))).toBeUndefined();
});

test('it computes each frame of an edit with fades, a title that changes and a sticker that moves', async () => {
  const { context, picture } = await setUp();
  const timeline = new Timeline({
    width: WIDTH,
    height: HEIGHT,
    frameRate: 10,
    background: [0.2, 0.4, 0.6],
    context,
  });
  const open = () => Movie.open(CLIP, { context });
  const ramp = (from, to) =>
    keyframes([
      { time: 0, value: from },
      { time: 1, value: to },
    ]);
  timeline.add((await open()).pipe(filters.saturation({ saturation: ramp(0.5, 1.5) })), { fadeIn: 0.3 });
  timeline.add((await open()).pipe(filters.contrast({ contrast: 1.1 })), { transition: { duration: 0.4 } });
  const title = new TextSource({ text: 'Hi', fontSize: 20, context });
  timeline.add(title, { at: 0.3, duration: 1 });
  const sticker = await picture(translucent(noise(13, 9)));
  timeline.add(sticker, { at: 0.4, duration: 1, x: ramp(-5, 66), y: 3, rotation: ramp(0, 90) });
  for await (const { index } of timeline.frames({ from: 0.1 })) {
    if (index === 8) title.set({ color: 'red' });
    await expectAsDrawn(timeline, {}, `frame ${index}`);
  }
});

test('an export uploads no frame, and draws a still title once', async () => {
  const { context } = await setUp();
  const timeline = new Timeline({ width: WIDTH, height: HEIGHT, frameRate: 10, context });
  timeline.add((await Movie.open(CLIP, { context })).pipe(filters.saturation({ saturation: 1.3 })));
  timeline.add(new TextSource({ text: 'Hi', fontSize: 20, context }));
  const work = await growth(context, () => timeline.pipe(new MovieWriter()).transcode(timeline));
  expect(work).toMatchObject({ draws: 1, uploads: 1 });
});
