// What leaves the playground: files and code.
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { giftMaker, SOUND } from '../support/gifts.js';
import { flat, pixelAt, slice } from '../support/images.js';
import { decodeFrames, decodeSound, probe } from '../support/written.js';
import { MOCK_SERVERS, runCopied } from './playground-servers.js';
import { CALM, COLOR, handsOn, meanOf, mp4File } from './playground.js';
import { eventually, pixelsOf, pngFile, savedBy, useSite } from './site.js';

const open = useSite();
const start = async (options) => handsOn(await open('demos/playground.html', { ...CALM, ...options }));

/** The amplitude of one pitch in a quarter of a second of what `decodeSound` gives. */
function toneIn(sound, hertz, from) {
  const part = sound.slice(8000 * from, 8000 * from + 2000);
  const sumWith = (wave) =>
    part.reduce((sum, level, at) => sum + level * wave((Math.PI * hertz * at) / 4000), 0);
  return Math.hypot(sumWith(Math.sin), sumWith(Math.cos)) / 1000;
}

test('it saves a picture, records every frame with sound, packs a gift, and cancels', async () => {
  const { page, button, add, drop, card, chooseExport: choose } = await (await start()).startFlat();
  await add('opacity');
  await choose('PNG picture');
  const { data, info } = await sharp(await savedBy(button('Save')))
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect(maxDifference({ ...info, data }, flat(64, 36, [...COLOR, 128]))).toBeLessThanOrEqual(2);

  await choose('JPEG picture');
  const jpeg = sharp(await savedBy(button('Save')));
  expect(await jpeg.metadata()).toMatchObject({ format: 'jpeg', width: 64 });
  expect(
    maxDifference({ data: await jpeg.ensureAlpha().raw().toBuffer() }, [227, 177, 147]),
    'on white',
  ).toBeLessThanOrEqual(3);

  await choose('Side-by-side gift');
  await page.getByLabel('Seconds').fill('0.2');
  const halves = decodeFrames(await savedBy(button('Save'))).at(-1);
  expect(maxDifference(meanOf(slice(halves, [0, 0, 64, 36])), [128, 128, 128])).toBeLessThanOrEqual(5);
  expect(maxDifference(meanOf(slice(halves, [64, 0, 64, 36])), [100, 50, 20])).toBeLessThanOrEqual(5);

  await choose('VAP gift');
  await page.getByLabel('Seconds').fill('300');
  await button('Save').dblclick({ delay: 50 });
  await eventually(() => page.getByRole('progressbar').evaluate((bar) => bar.value)).toBeGreaterThan(0);
  await button('Cancel').click();
  await page.getByRole('alert').getByText('cancelled').waitFor();
  await page.getByLabel('Seconds').fill('0.2');
  const gift = await savedBy(button('Save'));
  const layout = JSON.parse(/vapc\{"info":(.*?\})/.exec(readFileSync(gift, 'latin1'))[1]);
  const packed = decodeFrames(gift);
  expect(packed).toHaveLength(6);
  expect(maxDifference(meanOf(slice(packed[5], layout.rgbFrame)), [100, 50, 20])).toBeLessThanOrEqual(5);
  expect(maxDifference(meanOf(slice(packed[5], layout.aFrame)), [128, 128, 128])).toBeLessThanOrEqual(5);

  const reds = [40, 90, 140, 190, 240];
  const frames = reds.map((red) => flat(64, 36, [red, 20, 200]));
  const buffer = await giftMaker(ffmpeg).encode(frames, { rate: 10, ...SOUND });
  await drop({ name: 'ramp.mp4', mimeType: 'video/mp4', buffer });
  await card('ramp.mp4').waitFor();
  for (const [format, codec] of [
    ['MP4 movie', 'aac'],
    ['WebM movie', 'opus'],
  ]) {
    await choose(format);
    const movie = await savedBy(button('Save'));
    expect(probe(movie)).toMatchObject({ frames: 5, audio: { codec_name: codec } });
    decodeFrames(movie).forEach((frame, index) =>
      expect(maxDifference(meanOf(frame), [reds[index] / 2, 10, 100]), format).toBeLessThanOrEqual(5),
    );
  }
});

test('an export mixes every sound, AC-3 and laps too, leaves a paused clip alone, and keeps an MP4 in H.264', async () => {
  const { page, button, card, drop, remove, shows, output, chooseExport } = await (await start()).startFlat();
  const { encode, plain } = giftMaker(ffmpeg);
  // ffmpeg's sine has an amplitude of 1/8.
  const sine = (hertz) => ['-f', 'lavfi', '-i', `sine=${hertz}:r=48000:d=0.5`];
  const tone = (hertz, codec) => ({ rate: 10, inputs: sine(hertz), options: ['-c:a', codec] });
  const frames = [40, 90, 140, 190, 240].map((red) => flat(64, 36, [red, 20, 200]));
  await drop(mp4File('film.mp4', await encode(frames, tone(400, 'ac3'))));
  await shows([40, 20, 200], output, 4);
  await page.getByLabel('Time').fill('0.3');
  await shows([190, 20, 200], output, 4);
  await drop(mp4File('gift.mp4', await plain([0, 0, 0, 0], { frames: 5, ...tone(1000, 'aac') })));
  await card('gift.mp4').waitFor();
  const music = { name: 'music.wav', mimeType: 'audio/wav', buffer: ffmpeg([[...sine(2000), 'out.wav']]) };
  const tonesIn = (file, from) =>
    [400, 1000, 2000].map((hertz) => Math.round(8 * toneIn(decodeSound(file), hertz, from)));

  await chooseExport('WebM movie');
  await page.getByLabel('Seconds').fill('1');
  await page.getByLabel('Music').setInputFiles(music);
  const movie = await savedBy(button('Save'));
  expect([tonesIn(movie, 0.125), tonesIn(movie, 0.625)]).toEqual([
    [1, 1, 1],
    [1, 1, 1],
  ]);
  await chooseExport('VAP gift');
  await page.getByLabel('The sound of gift.mp4').uncheck();
  expect(tonesIn(await savedBy(button('Save')), 0.125)).toEqual([1, 0, 0]);
  expect(await page.getByRole('alert').count()).toBe(0);
  await shows([190, 20, 200], output, 4);
  await remove('gift.mp4');
  await drop(await pngFile('large.png', flat(4000, 3000, COLOR)));
  await shows(COLOR);
  await button('Undo').click();
  await shows([190, 20, 200], output, 4);

  await button('Redo').click();
  await card('large.png').waitFor();
  await chooseExport('MP4 movie');
  await page.getByText('reduced to 2880×2160').waitFor();
  await page.getByLabel('Seconds').fill('0.03');
  expect(probe(await savedBy(button('Save'))).video).toMatchObject({ codec_name: 'h264', width: 2880 });
});

test('a camera is recorded live, and with the microphone only when the user asks', async () => {
  const { page, button, card, chooseExport } = await (await start()).startFlat();
  await button('Replace with').click();
  await button('Camera').click();
  await card('Camera').waitFor();
  // From here on, an export that asks for a device fails until that is allowed.
  await page.evaluate(() => {
    const { mediaDevices } = navigator;
    const ask = mediaDevices.getUserMedia.bind(mediaDevices);
    mediaDevices.getUserMedia = async (wishes) => {
      if (!window.allowed) throw new DOMException('Permission denied', 'NotAllowedError');
      return (window.microphone = await ask(wishes));
    };
  });
  await chooseExport('MP4 movie');
  await page.getByLabel('Seconds').fill('0.5');
  const silent = await savedBy(button('Save'));
  expect(probe(silent).audio).toBeUndefined();
  // The fake camera's ground is green.
  expect(meanOf(decodeFrames(silent)[0]).data.map((level) => level > 100)).toEqual([false, true, false]);

  await chooseExport('WebM movie');
  await page.getByLabel('Seconds').fill('2');
  await page.getByLabel('Record my microphone too').check();
  await button('Save').click();
  await page.getByRole('alert').getByText('The microphone did not open: Permission denied').waitFor();
  await page.evaluate(() => (window.allowed = true));
  const sound = decodeSound(await savedBy(button('Save')));
  expect(Math.max(...sound), "the fake microphone's beep").toBeGreaterThan(0.01);
  expect(await page.evaluate(() => window.microphone.active)).toBe(false);
});

test('the copied TypeScript type-checks, and shows the same picture on another origin', async () => {
  const { page, output, add, button, typeShader, drop, dropRaw, card, shows } = await (
    await start({ tolerated: MOCK_SERVERS })
  ).startFlat();
  const raw = await dropRaw();
  // All of this gift is its one slot. It is padded at the sides, where the raw frames show.
  const buffer = await giftMaker(ffmpeg).slotted({ srcTag: "it's `a` slot" });
  const gift = { name: "it's #1.mp4", mimeType: 'video/mp4', buffer };
  await drop(gift);
  await card('normalBlend').click();
  await add('lut');
  await add('sharpen');
  await button('GLSL').click();
  await typeShader('// `${odd}` \\n\nreturn vec4(image.b, 0.2, image.r, 1.0);');
  await eventually(async () => pixelAt(await pixelsOf(output), 1, 9)[1]).toBe(51);
  const white = await pixelsOf(output);
  await card(raw.name).press('Enter');
  await page.getByLabel('Time').fill('0.04');
  await eventually(async () => pixelAt(await pixelsOf(output), 1, 9)[2]).toBeLessThan(50);
  const black = await pixelsOf(output);

  const canvas = await runCopied(page, [raw, gift], 256);
  const marginDiffers = async (frame) =>
    maxDifference({ data: pixelAt(await pixelsOf(canvas), 1, 9) }, pixelAt(frame, 1, 9));
  for (const frame of [black, white]) await eventually(() => marginDiffers(frame)).toBeLessThanOrEqual(2);
  expect(pixelAt(black, 16, 9), 'the slot').not.toEqual(pixelAt(black, 1, 9));
  await shows(pixelAt(black, 16, 9), canvas);
});

test("a shader's time runs on a picture: on show, in a movie and in copied code", async () => {
  const { page, button, shows, typeShader, chooseExport, titles, textOf } = await (await start()).startFlat();
  await button('GLSL').click();
  await typeShader('return vec4(0.0, step(1.0, time), 1.0, 1.0);');
  await shows([0, 0, 255]);
  await button('Play').click();
  await shows([0, 255, 255]);
  expect(await titles()).toEqual(['flat.png', 'custom1']);

  await chooseExport('WebM movie');
  const frames = await decodeFrames(await savedBy(button('Save')));
  const isGreen = frames.map((frame) => meanOf(frame).data[1] > 128);
  expect([frames.length, isGreen.indexOf(true), isGreen.lastIndexOf(false)]).toEqual([90, 30, 29]);
  expect(await textOf('Code')).toMatch(/\.pipe\(new Clock\(\)\).*await picture\.play\(\)/s);

  await typeShader('return image;');
  await shows(COLOR);
  expect(await textOf('Code')).not.toMatch(/Clock/);
  await page.close();
});
