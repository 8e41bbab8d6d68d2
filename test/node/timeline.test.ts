import {
  capture,
  Captions,
  FrameSink,
  keyframes,
  Mixer,
  Movie,
  MovieWriter,
  peaksOf,
  Sound,
  thumbnailsOf,
  Timeline,
} from 'framepipe';
import { brightness, colorInvert, solidColorGenerator } from 'framepipe/filters';
import { AlphaVideo, packAlphaVideo } from 'framepipe/player';
import { describe, expect, test } from 'vitest';
import { edit } from '../../examples/edit.js';
import { amplitudeOf, beepingClip, bufferOf, errorOf, mixDown, sine } from '../support/beeps.js';
import { EDIT_FILES, EDIT_NUMBERS, meanDifference, topRowOf } from '../support/edit.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, pixelAt } from '../support/images.js';
import { numberOf, onsetsOf, upTo } from '../support/numbered.js';
import { event } from '../support/waiting.js';
import { decodeFrames, decodeSound, probe, saved } from '../support/written.js';

const TAGS = ['-colorspace', 'bt709', '-color_primaries', 'bt709', '-color_trc', 'bt709'];
const CLIP = ffmpeg(...beepingClip(60, { options: TAGS }));

async function start(options) {
  const tools = await setUp();
  const { context } = tools;
  const timeline = new Timeline({ width: 64, height: 64, context, ...options });
  return {
    ...tools,
    timeline,
    open: (extra) => Movie.open(CLIP, { context, ...extra }),
    solid: (color) => solidColorGenerator({ context, color, outputSize: [64, 64] }),
    tone: (seconds, hertz, format) => Sound.open(bufferOf(seconds, sine(hertz), format), { context }),
    async at(time) {
      await timeline.seek(time);
      return capture(timeline);
    },
    heard(seconds) {
      const mixer = new Mixer({ context });
      mixer.add(timeline);
      return mixDown(mixer, seconds);
    },
  };
}

async function numbersOf(timeline) {
  const numbers = [];
  for await (const { index } of timeline.frames()) numbers[index] = numberOf(await capture(timeline));
  return numbers;
}

const range = (from, count) => upTo(count).map((index) => from + index);

test('the edit in the manual exports the right frames, as the preview shows them, with its sound', async () => {
  const { context } = await setUp();
  const files = Object.values(EDIT_FILES).map((args) => ffmpeg(...args));
  const timeline = await edit(files, context);
  const path = await saved(await timeline.pipe(new MovieWriter()).transcode(timeline));
  const frames = decodeFrames(path);
  expect(
    frames.map((frame, index) => (EDIT_NUMBERS[index] === undefined ? undefined : numberOf(topRowOf(frame)))),
  ).toEqual(EDIT_NUMBERS);
  // Backwards, so that every frame is reached by another way than in the export.
  for (const index of upTo(78).reverse()) {
    await timeline.seek(index / 30);
    expect(meanDifference(await capture(timeline), frames[index]), `frame ${index}`).toBeLessThan(1);
  }
  expect(pixelAt(frames[30], 320, 320)[0]).toBeGreaterThan(240);
  expect(pixelAt(frames[30], 320, 320)[1]).toBeLessThan(20);
  const sound = decodeSound(path);
  expect(amplitudeOf(sound.subarray(9000, 15000), 200, 8000)).toBeCloseTo(0.04 * Math.SQRT2, 1.5);
  expect(probe(path).duration).toBeCloseTo(2.6, 1);
});

test('sound stays with its picture through trims and cuts, and a silent edit has no track', async () => {
  const { timeline, open, solid } = await start();
  const still = timeline.add(solid([1, 0, 0]), { duration: 0.2 });
  expect(
    probe(await saved(await timeline.pipe(new MovieWriter()).transcode(timeline))).audio,
  ).toBeUndefined();
  still.remove();
  const movie = await open();
  timeline.add(movie, { from: 1, to: 1.4 });
  timeline.add(movie, { from: 0.1, to: 0.6 });
  const path = await saved(await timeline.pipe(new MovieWriter({ container: 'webm' })).transcode(timeline));
  expect(decodeFrames(path).map((frame) => numberOf(frame))).toEqual([...range(30, 12), ...range(3, 15)]);
  expect(onsetsOf(decodeSound(path))).toEqual([5, 14, 24].map((frame) => expect.closeTo(frame / 30, 1.7)));
});

test('clips are moved, trimmed, split and removed, and a capture waits for the edit', async () => {
  const { timeline, open } = await start();
  const first = timeline.add(await open(), { to: 0.4 });
  const second = first.split(0.2);
  expect(await numbersOf(timeline)).toEqual(upTo(12));
  second.set({ at: 0.3, from: 1, duration: 0.1 });
  first.set({ speed: 2 });
  expect(await numbersOf(timeline)).toEqual([0, 2, 4, 0, 0, 0, 0, 0, 0, 30, 31, 32]);
  first.remove();
  await timeline.seek(0);
  second.set({ at: 0 });
  expect(numberOf(await capture(timeline))).toBe(30);
  second.set({ loop: true, to: 1.1, duration: 0.3 });
  expect(await numbersOf(timeline)).toEqual(upTo(9).map((index) => 30 + (index % 3)));
});

test("keyframes count from a clip's start and run on across a split, and below it they follow the timeline", async () => {
  const { timeline, solid, at, open } = await start();
  const rising = () =>
    brightness({
      brightness: keyframes([
        { time: 0, value: 0 },
        { time: 2, value: 1 },
      ]),
    });
  timeline.add(solid([0, 0, 0]).pipe(rising()), { at: 1, duration: 2 }).split(1.5);
  timeline.add(await open(), { at: 0, from: 1, x: 60 });
  expect([pixelAt(await at(1.2), 0, 0)[0], pixelAt(await at(2), 0, 0)[0]]).toEqual([
    expect.closeTo(25.5, -0.3),
    expect.closeTo(127.5, -0.3),
  ]);
  await timeline.seek(0.4);
  expect(pixelAt(await capture(timeline.pipe(rising())), 0, 0)[0]).toBe(51);
});

test('a transition takes over from the clip that ends during it, and holds one that has ended', async () => {
  const { timeline, solid, at } = await start();
  timeline.add(solid([1, 0, 0]), { duration: 1 });
  timeline.add(solid([0, 1, 0]), { duration: 1, transition: { duration: 0.5 } });
  timeline.add(solid([0, 0, 1]), { at: 1.5, duration: 1, fadeOut: 0.5, transition: { duration: 0.5 } });
  const colors = [];
  for (const time of [0.4, 0.6, 1.2, 1.9, 2.4]) colors.push([...pixelAt(await at(time), 9, 9)].slice(0, 3));
  expect(colors).toEqual([
    [255, 0, 0],
    [204, 51, 0],
    [0, 255, 0],
    [0, 51, 204],
    [0, 0, 51],
  ]);
});

test('captions follow it, at the foot of the frame', async () => {
  const { timeline, context, at } = await start({ duration: 1 });
  timeline.add(new Captions({ cues: [{ start: 0.5, end: 0.7, text: 'H' }], fontSize: 16, context }));
  const firstLitRow = ({ data }) =>
    Math.floor(data.findIndex((value, index) => index % 4 === 0 && value > 128) / 256);
  expect([firstLitRow(await at(0.4)), firstLitRow(await at(0.5)) > 32, firstLitRow(await at(0.7))]).toEqual([
    -1,
    true,
    -1,
  ]);
});

test('a gift is a clip, with its alpha', async () => {
  const { timeline, context, solid, at } = await start();
  const art = [0, 128, 255].map((alpha) => flat(64, 64, [0, 255, 0, alpha]));
  const { file } = await packAlphaVideo(art, { context, frameRate: 10 });
  timeline.add(solid([1, 0, 0]));
  timeline.add(await AlphaVideo.open(file, { context }), { at: 2 });
  const reds = [];
  for (const time of [0, 2.1, 2.2, 2]) reds.push(pixelAt(await at(time), 9, 9)[0]);
  expect(reds).toEqual([255, 127, 0, 255].map((red) => expect.closeTo(red, -0.9)));
});

test('a timeline is a clip of another', async () => {
  const { timeline, context, open } = await start();
  const inner = new Timeline({ width: 64, height: 64, context });
  inner.add(await open(), { from: 1 });
  timeline.add(inner, { from: 0.1, to: 0.2 });
  timeline.add(await open(), { to: 0.1 });
  timeline.add(inner, { to: 0.1 });
  expect(await numbersOf(timeline)).toEqual([33, 34, 35, 0, 1, 2, 30, 31, 32]);
  expect(timeline.hasAudio).toBe(true);
});

test('it plays to its end, and no frame mixes two moments', async () => {
  const { timeline, open } = await start();
  timeline.add(await open(), { to: 0.5 });
  timeline.add(await open(), { at: 0, from: 1, to: 1.5, y: 32 });
  await timeline.seek(0);
  const gaps = new Set();
  const onFrame = ({ data }) => {
    const image = { data, width: 64, height: 64 };
    gaps.add(numberOf(image, 40) - numberOf(image));
  };
  const sink = timeline.pipe(new FrameSink()).on('frame', onFrame);
  const ended = event(timeline, 'ended');
  await timeline.play();
  await ended;
  await expect.poll(() => [...gaps]).toEqual([30]);
  expect([timeline.index, timeline.paused]).toEqual([14, true]);
  sink.dispose();
});

test('a frame that nothing changes goes to the encoder with no draw', async () => {
  const { timeline, context, open } = await start();
  const clip = timeline.add(await open(), { from: 1, to: 1.5 });
  const write = async () => {
    const before = context.stats.draws;
    const path = await saved(await timeline.pipe(new MovieWriter({ audio: false })).transcode(timeline));
    expect(decodeFrames(path).map((frame) => numberOf(frame))).toEqual(range(30, 15));
    return context.stats.draws - before;
  };
  expect(await write()).toBe(0);
  clip.set({ opacity: 0.9 });
  expect(await write()).toBe(30);
  // A clip that fills the frame shares one draw with its filters and the conversion to YUV.
  clip.remove();
  timeline.add(clip.source.pipe(brightness({ brightness: 0.1 })), { from: 1, to: 1.5 });
  expect(await write()).toBe(15);
});

test('500 clips open and scrub with a few decoders and textures', async () => {
  const { timeline, context, at } = await start();
  const open = new Set();
  let most = 0;
  /** Gives a grey frame for each packet. */
  class Counted {
    constructor({ output }) {
      this.output = output;
      most = Math.max(most, open.add(this).size);
    }
    static isConfigSupported = async () => ({ supported: true });
    configure() {}
    decode({ timestamp }) {
      this.output({
        format: 'I420',
        codedWidth: 64,
        codedHeight: 64,
        timestamp,
        data: new Uint8Array(6144).fill(128),
      });
    }
    async flush() {}
    close() {
      open.delete(this);
    }
  }
  const file = ffmpeg([['-f', 'lavfi', '-i', 'color=gray:s=64x64:r=10:d=0.5', '-g', '1', 'in.mp4']]);
  for (let count = 0; count < 500; count++)
    timeline.add(await Movie.open(file, { context, decoder: Counted }));
  expect(timeline.duration).toBe(250);
  for (const step of upTo(40)) expect(pixelAt(await at((step * 97.3) % 250), 9, 9)[0]).toBe(130);
  expect(most).toBeLessThanOrEqual(8);
  expect(context.stats.references).toBeLessThan(20);
});

describe('its sound', () => {
  test('follows volume, keyframes, fades and speed', async () => {
    const { timeline, tone, heard } = await start();
    const volume = keyframes([
      { time: 0, value: 1 },
      { time: 1, value: 2 },
    ]);
    timeline.add(await tone(2, 200, { sampleRate: 44100 }), { speed: 2, volume, fadeIn: 0.5 });
    expect(
      errorOf(await heard(1), (time) => sine(400)(time) * (1 + time) * Math.min(1, 2 * time)),
    ).toBeLessThan(2e-3);
  });

  test('has no seam at a split, and crosses over in a transition', async () => {
    const { timeline, tone, heard } = await start();
    timeline.add(await tone(1, 210), {}).split(0.31);
    timeline.add(await tone(1, 300), { transition: { duration: 0.5 } });
    const share = (time) => Math.min(1, Math.max(0, 2 * time - 1));
    const expected = (time) => sine(210)(time) * (1 - share(time)) + sine(300)(time - 0.5) * share(time);
    expect(errorOf(await heard(1.5), expected)).toBeLessThan(2e-3);
  });
});

test('an editor gets thumbnails and peaks, and the preview stays where it is', async () => {
  const { timeline, open, at } = await start();
  const clip = timeline.add((await open()).pipe(colorInvert()), { from: 1 });
  await at(0.5);
  const thumbnails = [];
  for await (const { time, pixels } of thumbnailsOf(clip, { count: 2, height: 32 }))
    thumbnails.push([time, pixels.width, 0xffff - numberOf(pixels)]);
  expect(thumbnails).toEqual([
    [0, 32, 30],
    [0.5, 32, 45],
  ]);
  expect(0xffff - numberOf(await capture(timeline))).toBe(45);
  const peaks = await peaksOf(clip, { count: 7 });
  expect([...peaks].map((peak) => peak > 0.3)).toEqual([false, true, false, true, false, true, false]);
});

test('a bad edit names its field and changes nothing', async () => {
  const { timeline, open, context, tone } = await start();
  const [movie, sound] = [await open(), await tone(1, 200)];
  const clip = timeline.add(movie, { to: 1 });
  const outer = new Timeline({ width: 64, height: 64, context });
  outer.add(timeline, { at: 5 });
  for (const [action, message, code = 'INVALID_ARGUMENT'] of [
    [() => clip.set({ from: 2 }), /from is 2.*ends at 2 s/],
    [() => clip.set({ to: 2.5 }), /to is 2.5/],
    [() => clip.set({ from: 1 }), /to is 1.*after from/],
    [() => clip.set({ duration: 3 }), /duration is 3.*loop/],
    [() => clip.set({ x: 1, opacity: 2 }), /opacity is 2/],
    [() => clip.set({ speed: keyframes([{ time: 0, value: 1 }]) }), /speed/],
    [() => clip.set({ transition: { type: 'luma-wipe' } }), /matte/],
    [() => clip.split(1), /within the clip/],
    [() => timeline.add(movie, { at: 0.5 }), /open the file twice/],
    [() => timeline.add(movie, { at: 1, transition: {} }), /open the file twice/],
    [() => timeline.add(sound, { x: 1 }), /no 'x'/],
    [() => timeline.add('a.mp4'), /source is 'a.mp4'/],
    [() => timeline.add(timeline.pipe(colorInvert())), /source.*inside itself/, 'CYCLE'],
    [() => timeline.add(outer), /source.*inside itself/, 'CYCLE'],
  ])
    await expectError(action, code, message);
  expect(timeline.clips.map(({ params }) => params)).toEqual([{ at: 0, to: 1 }]);
});
