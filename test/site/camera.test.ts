import sharp from 'sharp';
import { expect, test } from 'vitest';
import { maxDifference, meanDifference } from '../support/compare.js';
import { flat, slice, statisticsOf } from '../support/images.js';
import { decodeFrames, probe } from '../support/written.js';
import { callsOf, eventually, pixelsOf, pngFile, savedBy, useSite } from './site.js';

const open = useSite();
const MAGENTA = [200, 0, 200];

// Parts of the sample portrait.
const BOOKS = [960, 260, 280, 60];
const EYE = [680, 268, 22, 12];
const EYE_WHITE = [704, 272, 8, 4];
const CHEEK = [690, 330, 30, 20];
const LIP = [625, 396, 30, 4];

const green = (image, area) => statisticsOf(slice(image, area), 1).mean;

async function openBooth(options) {
  const page = await open('demos/camera.html', { viewport: { width: 480, height: 900 }, ...options });
  const button = (name) => page.getByRole('button', { name });
  const field = (name) => page.getByLabel(name, { exact: true });
  return {
    page,
    button,
    field,
    async startCamera() {
      await button('Start the camera').click();
      await field('Camera').waitFor();
    },
    async photo() {
      const saved = sharp(await savedBy(button('Take a photo')));
      const { data, info } = await saved.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
      return { width: info.width, height: info.height, data };
    },
  };
}

test('with no camera, the sample portrait is blurred behind, moved to a backdrop and retouched', async () => {
  // MediaPipe logs as it starts.
  const { page, field, photo } = await openBooth({
    tolerated: /^(INFO:|[IW]\d{4} |Graph successfully)|GL Driver Message/,
  });
  const plain = await photo();
  expect(page.workers()).toEqual([]);

  await field('Background').selectOption('Blur');
  const blurred = await photo();
  const spread = (image) => statisticsOf(slice(image, BOOKS)).deviation;
  expect(spread(blurred)).toBeLessThan(0.7 * spread(plain));
  expect(meanDifference(slice(blurred, EYE), slice(plain, EYE))).toBeLessThan(2);

  await field('Background').selectOption('Replace');
  await field('Choose a backdrop').setInputFiles(await pngFile('backdrop.png', flat(16, 9, MAGENTA)));
  await field('Lip colour').fill('1');
  await field('Sticker').selectOption('Sunglasses');
  // The preview gets there by itself, with no capture to drive it.
  const shown = async (area) =>
    slice(
      await pixelsOf(page.locator('canvas'), [1280 / 4, 720 / 4]),
      area.map((side) => Math.round(side / 4)),
    );
  await eventually(async () => maxDifference(await shown(BOOKS), MAGENTA)).toBeLessThan(6);
  await eventually(async () => statisticsOf(await shown(EYE_WHITE)).mean).toBeLessThan(100);

  const dressed = await photo();
  expect(green(dressed, LIP)).toBeLessThan(green(plain, LIP) - 30);
  expect(green(dressed, EYE_WHITE)).toBeLessThan(0.6 * green(plain, EYE_WHITE));
  expect(Math.abs(green(dressed, CHEEK) - green(plain, CHEEK))).toBeLessThan(3);
  expect(await callsOf(page)).toMatchObject({ cameras: 0 });
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('it keys out a green screen, records it with sound, and takes a photo that bloom does not frame', async () => {
  const { page, button, field, startCamera, photo } = await openBooth();
  await startCamera();
  await field('Background').selectOption('Green screen');
  await field('Choose a backdrop').setInputFiles(await pngFile('backdrop.png', flat(16, 9, MAGENTA)));
  // The fake camera's ground is green.
  const canvas = page.locator('canvas');
  await canvas.click({ position: { x: 20, y: 200 } });
  await eventually(async () =>
    maxDifference(slice(await pixelsOf(canvas), [1, 16, 1, 1]), MAGENTA),
  ).toBeLessThan(10);
  await button('Record').click();
  await page.getByText(/● [1-9]/).waitFor();
  const movie = await savedBy(button('Stop and save'));
  expect(probe(movie)).toMatchObject({ video: { width: 1280 }, audio: { codec_name: 'aac' } });
  expect(maxDifference(slice(decodeFrames(movie).at(-1), [1200, 640, 16, 16]), MAGENTA)).toBeLessThan(10);

  const plain = await photo();
  await field('Filter').selectOption('Bloom');
  const bloomed = await photo();
  expect([bloomed.width, bloomed.height]).toEqual([plain.width, plain.height]);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('reloading while recording asks first, and going to another page saves the recording', async () => {
  const { page, button } = await openBooth();
  await button('Record').click();
  await page.getByText(/● [1-9]/).waitFor();
  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  const dialog = await asked;
  expect(dialog.type()).toBe('beforeunload');
  await dialog.dismiss();

  const movie = await savedBy(page.getByRole('link', { name: 'retouch a face' }));
  expect(probe(movie)).toMatchObject({ video: { width: 1280 } });
  await page.getByRole('heading', { name: 'Stickers' }).waitFor();
});

test('a missing microphone is named, and the end of a shared screen brings the camera back', async () => {
  const { page, button, field, startCamera } = await openBooth();
  await page.evaluate(() => {
    const { mediaDevices } = navigator;
    const getUserMedia = mediaDevices.getUserMedia.bind(mediaDevices);
    mediaDevices.getUserMedia = async (constraints) => {
      if (constraints.audio) throw new DOMException('Requested device not found', 'NotFoundError');
      return getUserMedia(constraints);
    };
    mediaDevices.getDisplayMedia = async () => {
      const screen = new MediaStreamTrackGenerator({ kind: 'video' });
      const writer = screen.writable.getWriter();
      const shape = { format: 'RGBX', codedWidth: 32, codedHeight: 18 };
      const paint = () =>
        writer.write(
          new VideoFrame(new Uint8Array(32 * 18 * 4).fill(255), {
            ...shape,
            timestamp: 1e3 * performance.now(),
          }),
        );
      const timer = setInterval(paint, 100);
      window.stopSharing = () => (clearInterval(timer), writer.close());
      return new MediaStream([screen]);
    };
  });
  const said = await page.evaluateHandle(() => {
    const texts = new Set();
    const note = () => texts.add(document.querySelector('.notice')?.textContent);
    new MutationObserver(note).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    return texts;
  });
  // A notice goes away by itself, so all that were shown are kept.
  const notices = () => said.evaluate((texts) => [...texts].join('\n'));
  await startCamera();
  await eventually(notices).toMatch(/There is no microphone/);

  const red = async () => slice(await pixelsOf(page.locator('canvas')), [1, 16, 1, 1]).data[0];
  await button('Share a screen').click();
  await eventually(red).toBeGreaterThan(240);
  await button('Share a screen').click({ trial: true });
  await page.evaluate(() => window.stopSharing());
  await eventually(notices).toMatch(/no longer shared/);
  await eventually(red).toBeLessThan(60);
  await eventually(() => field('Camera').inputValue()).not.toBe('');
});

test('where a screen cannot be shared, there is no button for it', async () => {
  const { page, button, startCamera } = await openBooth();
  await page.addInitScript(() => delete MediaDevices.prototype.getDisplayMedia);
  await page.reload();
  await startCamera();
  expect(await button('Share a screen').count()).toBe(0);
});
