import { sharedContext } from 'framepipe';
import { AlphaVideoElement, defineAlphaVideo } from 'framepipe/player';
import { afterAll, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { giftMaker } from '../support/gifts.js';
import { expectError } from '../support/graph.js';
import { BLUE, flat, packAlpha, pixelAt, RED, slice, WHITE } from '../support/images.js';
import { canvasWith, ffmpeg, mount, screenshot } from '../support/page.js';
import { spyOn, stubGlobal } from '../support/stubs.js';
import { nextTask } from '../support/waiting.js';

const { encode, plain, slotted } = giftMaker(ffmpeg);
const urlOf = (bytes) => URL.createObjectURL(new Blob([bytes]));
const red = urlOf(await plain(RED, { width: 32 }));
/** Black, and more opaque on each of its ten frames. */
const darkening = urlOf(
  await encode(
    Array.from({ length: 10 }, (_, index) => packAlpha(flat(16, 16, [0, 0, 0, 25 * index]), 'left')),
  ),
);
const EVENTS =
  'emptied loadstart loadedmetadata canplay play playing pause seeking seeked ended error volumechange ratechange';

const fired = (element, name) =>
  new Promise((resolve) => element.addEventListener(name, resolve, { once: true }));

function create(attributes) {
  defineAlphaVideo();
  const element = document.createElement('alpha-video');
  element.style.cssText = 'background: white; vertical-align: top';
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  const events = [];
  for (const name of EVENTS.split(' ')) element.addEventListener(name, () => events.push(name));
  return { element: mount(element), events: () => events.splice(0).join(' ') };
}

async function expectLook(element, color, part = (page) => page) {
  await expect
    .poll(async () => maxDifference(part(await screenshot(element)), color), { timeout: 60_000 })
    .toBeLessThanOrEqual(3);
}

afterAll(() => sharedContext().dispose());

test('it is defined only on request, and takes what was set before that', async () => {
  expect(customElements.get('gift-clip')).toBeUndefined();
  const element = mount(document.createElement('gift-clip'));
  Object.assign(element, { src: urlOf(await slotted()), slots: { slot: flat(1, 1, BLUE) } });
  defineAlphaVideo('gift-clip');
  defineAlphaVideo('gift-clip');
  expect(element).toBeInstanceOf(AlphaVideoElement);
  await fired(element, 'canplay');
  await expectLook(element, BLUE, (page) => slice(page, [4, 4, 8, 8]));
  element.slots = { slot: flat(1, 1, RED) };
  await expectLook(element, RED, (page) => slice(page, [4, 4, 8, 8]));
});

test('a slot that is taken away while it loads is left empty', async () => {
  const { element } = create({ src: urlOf(await slotted()) });
  element.slots = { slot: flat(1, 1, BLUE) };
  await fired(element, 'loadstart');
  element.slots = {};
  await fired(element, 'canplay');
  await expectLook(element, WHITE, (page) => slice(page, [4, 4, 8, 8]));
});

test("it follows <video>'s states and events", async () => {
  const { element, events } = create({ src: darkening, 'alpha-side': 'left', preload: 'none' });
  await nextTask(20);
  expect([events(), element.readyState, element.duration, element.paused]).toEqual(['', 0, NaN, true]);
  const playing = element.play();
  expect(element.paused).toBe(false);
  await Promise.all([playing, fired(element, 'ended')]);
  expect(events()).toBe('loadstart play loadedmetadata canplay playing pause ended');
  expect(element).toMatchObject({
    ended: true,
    paused: true,
    readyState: 4,
    videoWidth: 16,
    currentTime: element.duration,
  });

  element.currentTime = 0.2;
  expect([element.seeking, element.currentTime, element.ended]).toEqual([true, 0.2, false]);
  await fired(element, 'seeked');
  await expectLook(element, [105, 105, 105]);
  Object.assign(element, { muted: true, playbackRate: 2, loop: true });
  expect(element.video).toMatchObject({ muted: true, playbackRate: 2, loop: true });
  await expectError(() => (element.volume = 2), 'INVALID_ARGUMENT', /volume/);
  expect(events()).toBe('seeking seeked volumechange ratechange');
});

test('a new source never shows the old one, and a broken one is an error event', async () => {
  const { element, events } = create({ src: red, autoplay: '', loop: '' });
  await fired(element, 'playing');
  await expectLook(element, RED);
  events();
  element.src = urlOf('not a video');
  await fired(element, 'error');
  expect([events(), element.error.code, element.paused]).toEqual([
    'emptied loadstart play error',
    'DECODE_FAILED',
    true,
  ]);
  await expectError(() => element.play(), 'DECODE_FAILED', /not a movie/);
  await expectLook(element, WHITE);
  element.src = red;
  await fired(element, 'playing');
  expect(element.error).toBeNull();
});

test('it is sized by CSS, as a <video> is', async () => {
  const { element } = create({ src: red });
  const box = () => [element.offsetWidth, element.offsetHeight];
  expect(box()).toEqual([300, 150]);
  await fired(element, 'canplay');
  expect(box()).toEqual([32, 16]);
  element.width = 100;
  expect(box()).toEqual([100, 50]);
  element.removeAttribute('width');
  element.style.height = '8px';
  expect(box()).toEqual([16, 8]);

  Object.assign(element.style, { width: '64px', height: '64px', objectPosition: 'top' });
  await expectLook(element, RED, (page) => slice(page, [0, 0, 64, 32]));
  await expectLook(element, WHITE, (page) => slice(page, [0, 32, 64, 32]));
  Object.assign(element.style, { width: '60px', objectFit: 'cover' });
  await expectLook(element, RED);
});

test('a poster shows until it plays', async () => {
  const { element } = create({ src: red, poster: canvasWith(flat(32, 16, BLUE)).toDataURL() });
  await fired(element, 'canplay');
  await expectLook(element, BLUE);
  await element.play();
  await expectLook(element, RED);
});

test('with reduced motion, autoplay shows a still from the middle if asked to respect it', async () => {
  const real = matchMedia;
  const motion = { matches: true };
  stubGlobal('matchMedia', (query) => (query.includes('reduced-motion') ? motion : real(query)));
  const attributes = { src: darkening, 'alpha-side': 'left', autoplay: '', loop: '' };
  await fired(create(attributes).element, 'playing');
  const { element } = create({ ...attributes, 'respect-reduced-motion': '' });
  await fired(element, 'seeked');
  expect(element.paused).toBe(true);
  await expectLook(element, [130, 130, 130]);
  for (const [matches, expected] of [
    [false, 'playing'],
    [true, 'pause'],
  ]) {
    Object.assign(motion, { matches }).onchange();
    await fired(element, expected);
  }
});

test('thirty share one context, play on when moved, and free everything when removed', async () => {
  const getContext = [HTMLCanvasElement, OffscreenCanvas].map(({ prototype }) =>
    spyOn(prototype, 'getContext'),
  );
  const wall = mount(document.createElement('div'));
  wall.style.cssText = 'display: flex; width: 960px';
  const elements = Array.from({ length: 30 }, () =>
    wall.appendChild(create({ src: red, autoplay: '' }).element),
  );
  await Promise.all(elements.map((element) => fired(element, 'ended')));
  await expectLook(wall, RED);
  expect(
    getContext
      .flatMap(({ mock }) => mock.results)
      .filter(({ value }) => value instanceof WebGL2RenderingContext).length,
  ).toBeLessThanOrEqual(1);

  const { video } = elements[0];
  wall.append(elements[0]);
  await nextTask();
  expect([elements[0].video === video, pixelAt(await screenshot(elements[0]), 4, 4)[2] < 4]).toEqual([
    true,
    true,
  ]);
  wall.remove();
  await nextTask();
  sharedContext().trim();
  expect([video.disposed, sharedContext().stats.references]).toEqual([true, 0]);
});
