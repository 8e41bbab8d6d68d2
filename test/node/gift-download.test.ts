// Gifts that play while they download.
import { Scene } from 'framepipe';
import { GiftPlayer, packAlphaVideo } from 'framepipe/player';
import { expect, onTestFinished, test } from 'vitest';
import { ffmpeg } from '../support/ffmpeg.js';
import { giftMaker, SOUND, vapJson, withVapBox } from '../support/gifts.js';
import { setUp } from '../support/headless.js';
import { noise, packAlpha } from '../support/images.js';
import { event } from '../support/waiting.js';

const { encode } = giftMaker(ffmpeg);
const FRAMES = 60;
const art = Array.from({ length: FRAMES }, (_, seed) => noise(16, 16, { seed }));
const halves = art.map((frame) => packAlpha(frame, 'left'));
const indexFirst = await encode(halves, {
  rate: 120,
  ...SOUND,
  options: [...SOUND.options, '-movflags', 'faststart'],
});
const LEFT = { alphaSide: 'left' };

/** A player whose server sends four fifths of `file`, and the rest when a request is told to. */
async function throttled(file, options) {
  const { context } = await setUp();
  const bytes = typeof file === 'function' ? await file(context) : file;
  const sent = Math.floor(0.8 * bytes.length);
  const requests = [];
  const fetch = async (url, { signal }) => {
    const start = (stream) => {
      stream.enqueue(bytes.slice(0, sent));
      const finish = () => (stream.enqueue(bytes.slice(sent)), stream.close());
      requests.push({
        url,
        signal,
        finish,
        cut: () => stream.close(),
        drop: () => stream.error(new TypeError()),
      });
    };
    return new Response(new ReadableStream({ start }));
  };
  const scene = new Scene({ context, width: 8, height: 8 });
  const player = new GiftPlayer(scene, { fetch, loadTimeout: 100, stallTimeout: 100, ...options });
  onTestFinished(() => player.dispose());
  const play = (extra, name = 'gift') => player.play(`https://cdn.test/${name}`, extra);
  return { player, requests, play, length: bytes.length };
}

const packed = (format) => async (context) =>
  new Uint8Array(
    await (await packAlphaVideo(art, { context, format, frameRate: 120, quality: 1 })).file.arrayBuffer(),
  );

test.for([
  ["the packer's VAP file", packed('vap')],
  ["the packer's side-by-side file", packed('side-by-side')],
  ['a file with sound whose layout is given', indexFirst, LEFT],
])('%s starts before it has all come, and is then cached', async ([, file, options]) => {
  const { player, requests, play, length } = await throttled(file);
  const result = play(options);
  await event(player, 'start');
  requests[0].finish();
  const { outcome, frames, droppedFrames } = await result;
  expect([outcome, frames + droppedFrames, player.cachedBytes]).toEqual(['played', FRAMES, length]);
});

test.for([
  ['its index', await encode(halves, { rate: 120 }), LEFT],
  [
    'its metadata',
    withVapBox(indexFirst, vapJson({ size: [32, 16], color: [16, 0, 16, 16], alpha: [0, 0, 16, 16] })),
  ],
])('a gift with %s last waits for it', async ([, file, options]) => {
  const { requests, play } = await throttled(file);
  const result = play(options);
  await new Promise((resolve) => setTimeout(resolve, 50));
  requests[0].finish();
  expect((await result).outcome).toBe('played');
});

test('the next gift takes no bandwidth from one that is arriving, and a preload waits for the whole file', async () => {
  const { player, requests, play, length } = await throttled(indexFirst);
  void play({ ...LEFT, loops: Infinity });
  void play(LEFT, 'next');
  await event(player, 'start');
  const preloaded = player.preload('https://cdn.test/gift', LEFT).then(() => player.cachedBytes);
  expect(requests).toHaveLength(1);
  requests[0].finish();
  expect(await preloaded).toBe(length);
  expect(requests.map(({ url }) => url.split('/').at(-1))).toEqual(['gift', 'next']);
});

test.for([
  ['drop', 'failed', 'LOAD_FAILED'],
  ['cut', 'failed', 'DECODE_FAILED'],
  ['stall', 'stalled', 'TIMED_OUT'],
])('after a %s half way, the next copy is downloaded afresh', async ([fault, outcome, code]) => {
  const { player, requests, play } = await throttled(
    indexFirst,
    fault === 'stall' ? { stallTimeout: 0.3 } : {},
  );
  const result = play(LEFT);
  void play(LEFT);
  await event(player, 'start');
  requests[0][fault]?.();
  expect(await result).toMatchObject({ outcome, error: { code } });
  expect([requests.length, player.cachedBytes]).toEqual([2, 0]);
  player.clear();
  await expect.poll(() => requests.every(({ signal }) => signal.aborted)).toBe(true);
});
