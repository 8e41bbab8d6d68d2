import { capture, Display } from 'framepipe';
import { AlphaVideo, GiftPlayer } from 'framepipe/player';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commands } from 'vitest/browser';
import { readsAudioData } from '../../src/media/sound/audio-data.js';
import { audioOutput } from '../../src/media/sound/output.js';
import { maxDifference } from '../support/compare.js';
import {
  collage,
  FRAME,
  giftMaker,
  grey,
  NEVER,
  server,
  SOUND,
  vapJson,
  withVapBox,
} from '../support/gifts.js';
import { growth } from '../support/graph.js';
import {
  BLUE,
  flat,
  levelsOf,
  packAlpha,
  paint,
  pixelAt,
  premultiplied,
  RED,
  slice,
  WHITE,
} from '../support/images.js';
import { expectPacks, INPUTS } from '../support/packing.js';
import { click, createCanvas, ffmpeg, mount, pixelsOf, screenshot, setUp } from '../support/page.js';
import { spyOn } from '../support/stubs.js';
import { event, nextTask, until } from '../support/waiting.js';

const { encode, plain, slotted } = giftMaker(ffmpeg);

/** A player on a canvas whose page shows through in `background`. */
function stage({ size = [32, 32], background = 'white', ...options } = {}) {
  const { context } = setUp();
  const canvas = mount(createCanvas(...size));
  canvas.style.cssText = `display: block; width: ${size[0]}px; height: ${size[1]}px; background: ${background}`;
  const player = new GiftPlayer(canvas, { context, loadTimeout: 100, stallTimeout: 100, ...options });
  onTestFinished(() => player.dispose());
  /** What the page shows of a gift's last frame. */
  async function look(file, extra) {
    expect(await player.play(file, { end: 'hold', ...extra })).toMatchObject({ outcome: 'played' });
    return screenshot(canvas);
  }
  return { context, canvas, player, look };
}

describe('on the page', () => {
  test('a relative address is cached by the file that it names', async () => {
    const files = { '/red/gift.mp4': await plain(RED), '/blue/gift.mp4': await plain(BLUE) };
    const fetch = async (address) => new Response(files[new URL(address, document.baseURI).pathname]);
    const { look } = stage({ fetch });
    const base = document.head.appendChild(document.createElement('base'));
    onTestFinished(() => base.remove());
    for (const [folder, color] of [
      ['/red/', RED],
      ['/blue/', BLUE],
    ]) {
      base.href = folder;
      expect(maxDifference(await look('gift.mp4'), color.slice(0, 3))).toBeLessThanOrEqual(2);
    }
  });

  test('case 6: each convention composites rightly', async () => {
    const { canvas, look } = stage();
    const [half, none] = await Promise.all([128, 0].map((alpha) => plain([128, 0, 0, alpha], { frames: 1 })));
    expect(maxDifference(await look(half), [255, 127, 127])).toBeLessThanOrEqual(2);
    expect(maxDifference(await look(half, { premultiplied: false }), [191, 127, 127])).toBeLessThanOrEqual(2);
    for (const color of [
      [0, 0, 0],
      [255, 255, 255],
      [255, 0, 0],
    ]) {
      canvas.style.background = `rgb(${color})`;
      expect(maxDifference(await look(none, { premultiplied: false }), color)).toBe(0);
    }
  });

  test.for([0.5, 1, 3])(
    'case 7: a white disc at %s× has no rim, and choke trims that of a half-size mask',
    async (scale) => {
      const { look } = stage({ size: [64 * scale, 64 * scale] });
      const art = paint(64, 64, (x, y) => [255, 255, 255, 255 * (24 - Math.hypot(x - 31.5, y - 31.5))]);
      const mean = (x, y) =>
        [0, 1, 2, 3].reduce((sum, at) => sum + pixelAt(art, 2 * x + (at & 1), 2 * y + (at >> 1))[3] / 4, 0);
      const masks = [grey(art), paint(32, 32, (x, y) => Array(3).fill(mean(x, y)))];
      const [full, half] = await Promise.all(
        masks.map(async (mask) =>
          withVapBox(
            await encode([
              collage(128, 64, [
                [premultiplied(art), 0, 0],
                [mask, 64, 0],
              ]),
            ]),
            vapJson({ size: [128, 64], color: [0, 0, 64, 64], alpha: [64, 0, mask.width, mask.height] }),
          ),
        ),
      );
      const rim = async (file, options) => maxDifference(await look(file, options), WHITE);
      expect(await rim(full)).toBeLessThanOrEqual(5);
      expect(await rim(half, { choke: 0.5 })).toBeLessThanOrEqual(Math.max(5, (await rim(half)) / 2));
    },
  );

  test.for(['left', 'right', 'top', 'bottom'])(
    'case 8: no line along the seam of 1500×750 with alpha %s',
    async (alphaSide) => {
      const beside = alphaSide === 'left' || alphaSide === 'right';
      const [width, height] = beside ? [750, 750] : [1500, 375];
      // A corner at the seam, at three times its size.
      const corner = alphaSide === 'left' || alphaSide === 'top' ? [0, 0] : [1, 1];
      const { context } = setUp();
      const canvas = mount(createCanvas(48, 48));
      canvas.style.background = 'blue';
      const display = new Display(canvas, { fit: 'none', zoom: 3, align: corner });
      for (const [alpha, page] of [
        [0, BLUE],
        [255, WHITE],
      ]) {
        const file = await encode([packAlpha(flat(width, height, [255, 255, 255, alpha]), alphaSide)], {
          options: ['-preset', 'ultrafast'],
        });
        const video = await AlphaVideo.open(file, { context, alphaSide, premultiplied: alpha > 0 });
        video.pipe(display);
        context.render();
        expect(maxDifference(await screenshot(canvas), page)).toBeLessThanOrEqual(alpha ? 2 : 0);
        expect(levelsOf(await capture(video), 3)).toEqual([alpha]);
      }
    },
  );

  test.for(['tv', 'pc'])('case 9: a lossy mask in range %s leaves no veil', async (range) => {
    const { look } = stage({ size: [64, 64], background: 'rgb(40, 200, 90)' });
    const art = paint(64, 64, (x) => (x < 32 ? [0, 0, 0, 0] : [200, 200, 200, 255]));
    const options = ['-vf', `scale=out_range=${range}`, '-color_range', range, '-crf', '26'];
    const page = await look(await encode([packAlpha(art, 'left')], { options }), { alphaSide: 'left' });
    expect(maxDifference(slice(page, [4, 0, 24, 64]), [40, 200, 90])).toBe(0);
    expect(maxDifference(slice(page, [36, 0, 24, 64]), [200, 200, 200])).toBeLessThanOrEqual(2);
  });

  test("AlphaPlayer's eleven alignments", async () => {
    // Red and green say where in the picture a pixel is.
    const file = await encode([
      packAlpha(
        paint(32, 32, (x, y) => [8 * x + 4, 8 * y + 4, 0, 255]),
        'left',
      ),
    ]);
    // Where the square picture lies in a wide view, and in a tall one.
    const places = [
      [
        [0, 0, 64, 32],
        [0, 0, 32, 64],
      ],
      [
        [16, 0, 32, 32],
        [0, 16, 32, 32],
      ],
      [
        [0, -16, 64, 64],
        [-16, 0, 64, 64],
      ],
      [
        [0, 0, 64, 64],
        [-16, 0, 64, 64],
      ],
      [
        [0, -32, 64, 64],
        [-16, 0, 64, 64],
      ],
      [
        [0, -16, 64, 64],
        [0, 0, 64, 64],
      ],
      [
        [0, -16, 64, 64],
        [-32, 0, 64, 64],
      ],
      [
        [0, 0, 64, 64],
        [0, 0, 32, 32],
      ],
      [
        [0, -32, 64, 64],
        [0, 32, 32, 32],
      ],
      [
        [0, 0, 32, 32],
        [0, 0, 64, 64],
      ],
      [
        [32, 0, 32, 32],
        [-32, 0, 64, 64],
      ],
    ];
    for (const [view, size] of [
      [64, 32],
      [32, 64],
    ].entries()) {
      const { canvas, player } = stage({ size, end: 'hold' });
      for (const [align, [left, top, width, height]] of places.map((both) => both[view]).entries()) {
        await player.play(file, { metadata: { portrait: { path: 'gift.mp4', align } } });
        const expected = paint(...size, (x, y) => {
          const [u, v] = [(x + 0.5 - left) / width, (y + 0.5 - top) / height];
          return u < 0 || u > 1 || v < 0 || v > 1 ? [0, 0, 0, 0] : [256 * u, 256 * v, 0, 255];
        });
        expect(maxDifference(pixelsOf(canvas), expected), `align ${align} in ${size}`).toBeLessThanOrEqual(
          16,
        );
      }
    }
  });

  test('several at once share the canvas, and it follows its box', async () => {
    const { canvas, player } = stage({ concurrency: 2, fit: 'height' });
    const controller = new AbortController();
    for (const [color, align, signal] of [
      [RED, [0, 0]],
      [[0, 0, 128, 128], [1, 0], controller.signal],
    ]) {
      void player.play(await plain(color), { align, signal, loops: Infinity });
      await event(player, 'start');
    }
    canvas.style.width = '48px';
    const columns = async () => {
      const page = await screenshot(canvas);
      return [8, 24, 40].map((x) =>
        pixelAt(page, x, 16)
          .slice(0, 3)
          .map((level) => Math.round(level / 127.5))
          .join(''),
      );
    };
    await expect.poll(columns, { timeout: 60_000 }).toEqual(['200', '101', '112']);
    controller.abort();
    await expect.poll(columns, { timeout: 60_000 }).toEqual(['200', '200', '222']);
  });
});

/** Notes the colour of a canvas on every animation frame on which it changes. */
function watchColors(canvas) {
  const seen = [];
  let request;
  const look = () => {
    const color = pixelAt(pixelsOf(canvas), 8, 8)
      .map((level) => Math.round(level / 255))
      .join('');
    if (color !== seen.at(-1)) seen.push(color);
    request = requestAnimationFrame(look);
  };
  look();
  onTestFinished(() => cancelAnimationFrame(request));
  return seen;
}

test('case 26: red, then clear while the next one loads, then blue', async () => {
  const delayed = Promise.withResolvers();
  const { canvas, player } = stage({ fetch: server({ red: await plain(RED), blue: delayed.promise }) });
  const blueFile = await plain(BLUE);
  const seen = watchColors(canvas);
  const [red, blue] = [player.play('red', { loops: Infinity }), player.play('blue', { end: 'hold' })];
  await expect.poll(() => seen.at(-1), { timeout: 60_000 }).toBe('1001');
  player.skip();
  await Promise.all([red, nextTask(500)]);
  expect(maxDifference(await screenshot(canvas), WHITE)).toBe(0);
  delayed.resolve(blueFile);
  await blue;
  expect(maxDifference(await screenshot(canvas), BLUE)).toBeLessThanOrEqual(2);
  await new Promise(requestAnimationFrame);
  expect(seen).toEqual(['0000', '1001', '0000', '0011']);
});

test('case 27: twenty laps show no blank frame, and do not load the slot again', async () => {
  const { context, canvas, player } = stage({ fit: 'fill' });
  const playing = player.play(await slotted({}, { frames: 30, rate: 300 }), {
    loops: 20,
    end: 'hold',
    slots: { slot: flat(2, 2, RED) },
  });
  await event(player, 'start');
  const seen = watchColors(canvas);
  expect(maxDifference(await screenshot(canvas), RED)).toBeLessThanOrEqual(2);
  expect(await growth(context, () => playing)).toMatchObject({
    programsLinked: 0,
    plans: 0,
    texturesCreated: 0,
  });
  expect([seen, (await playing).outcome]).toEqual([['1001'], 'played']);
});

test('a gift with no slots is one draw for each new frame, at any scale down to a half', async () => {
  const file = withVapBox(
    await encode(Array(4).fill(flat(96, 80, WHITE))),
    vapJson({ ...FRAME, alpha: [48, 0, 24, 16] }),
  );
  for (const size of [
    [30, 20],
    [48, 32],
    [200, 100],
  ]) {
    const { context, player } = stage({ size, end: 'hold' });
    const playing = player.play(file);
    const { video } = await event(player, 'start');
    expect(context.explain(video).passes).toHaveLength(1);
    const { frames } = await playing;
    await nextTask(100);
    expect(context.stats.draws).toBeLessThanOrEqual(frames);
  }
});

test('a gift on another origin without CORS is BLOCKED_ORIGIN, as a movie is', async () => {
  const url = await commands.serveFile((await plain(RED)).toBase64(), { cors: false });
  onTestFinished(() => commands.stopServing(url));
  expect(await stage().player.play(url)).toMatchObject({
    outcome: 'failed',
    error: { code: 'BLOCKED_ORIGIN' },
  });
});

describe('sound', () => {
  /** How far the speakers have played, and when they last gave a thousandth of the test tone, on the output's clock. */
  async function listenTo(output) {
    const script = `registerProcessor('ear', class extends AudioWorkletProcessor {
      soundUntil = 0;
      process([[samples = []]]) {
        if (samples.some((sample) => Math.abs(sample) > 0.125e-3)) this.soundUntil = currentTime;
        if (currentFrame % 1024 === 0) this.port.postMessage({ until: currentTime, soundUntil: this.soundUntil });
        return true;
      }
    })`;
    await output.audioWorklet.addModule(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
    const ear = new AudioWorkletNode(output, 'ear');
    const heard = { until: 0, soundUntil: 0 };
    ear.port.onmessage = ({ data }) => Object.assign(heard, data);
    ear.connect(output.destination);
    onTestFinished(() => ear.disconnect());
    const { connect } = AudioNode.prototype;
    spyOn(AudioNode.prototype, 'connect').mockImplementation(function (target) {
      return connect.call(this, target === output.destination ? ear : target);
    });
    return heard;
  }

  test('cases 30 and 42: with every play() refused, pictures still play, and one unlock() serves later gifts', async () => {
    let allowed = false;
    const { play } = HTMLMediaElement.prototype;
    spyOn(HTMLMediaElement.prototype, 'play').mockImplementation(async function () {
      // Where sound can only be played by an <audio>, the gesture unlocks that.
      if (!readsAudioData() && state === 'running') return play.call(this);
      throw new DOMException('', 'NotAllowedError');
    });
    // As a browser does before the first gesture.
    spyOn(BaseAudioContext.prototype, 'state', 'get').mockImplementation(() => state);
    let state = 'suspended';
    spyOn(AudioContext.prototype, 'resume').mockImplementation(async () =>
      allowed ? (state = 'running') : NEVER,
    );
    const { player, look, canvas } = stage();
    expect(maxDifference(await look(await plain(RED)), RED)).toBeLessThanOrEqual(2);

    const loud = await plain(BLUE, { frames: 12, ...SOUND });
    const refused = player.play(loud, { loops: Infinity });
    const { video } = await event(player, 'start');
    await event(video, 'soundblocked');
    await event(video, 'frame');
    expect(maxDifference(await screenshot(canvas), BLUE)).toBeLessThanOrEqual(2);
    player.skip();
    expect(await refused).toMatchObject({ soundBlocked: true });

    allowed = true;
    player.unlock();
    allowed = false;
    for (const gift of [loud, loud])
      expect(await player.play(gift)).toMatchObject({ outcome: 'played', soundBlocked: false });
  });

  test('case 42: with only a <video> to decode, a refusal is an outcome, and the queue goes on after unlock()', async () => {
    const { player, look } = stage();
    const refusal = spyOn(HTMLMediaElement.prototype, 'play').mockRejectedValue(
      new DOMException('', 'NotAllowedError'),
    );
    const [file, options] = [await plain(RED), { decoder: 'element' }];
    expect(await Promise.all([player.play(file, options), player.play(file, options)])).toMatchObject(
      Array(2).fill({ outcome: 'blocked', error: { code: 'PLAYBACK_BLOCKED' } }),
    );
    refusal.mockRestore();
    player.unlock();
    expect(maxDifference(await look(file, options), RED)).toBeLessThanOrEqual(3);
  });

  test('case 30: on the clock of the sound itself, a gift is silent within 100 ms of being muted', async ({
    skip,
  }) => {
    skip(!readsAudioData(), 'Decoded sound cannot be read, so it is played by an <audio>.');
    const { player } = stage({ stallTimeout: 60 });
    await click();
    player.unlock();
    const output = audioOutput();
    const heard = await listenTo(output);
    void player.play(await plain(BLUE, { frames: 120, ...SOUND }), { loops: Infinity });
    await until(() => heard.soundUntil > 0 && heard.soundUntil === heard.until);
    player.muted = true;
    const mutedAt = output.currentTime;
    await until(() => heard.until > mutedAt + 1);
    expect(heard.soundUntil - mutedAt).toBeLessThanOrEqual(0.1);
  });

  test('case 30: muting reaches the gift that is playing, and later ones', async () => {
    const { player } = stage({ volume: 0.5 });
    const file = await plain(BLUE, { frames: 12, ...SOUND });
    for (const wasMuted of [false, true]) {
      void player.play(file, { loops: Infinity });
      const { video } = await event(player, 'start');
      expect([video.muted, video.volume]).toEqual([wasMuted, 0.5]);
      player.muted = true;
      expect(video.muted).toBe(true);
      player.skip();
    }
  });
});

test.for(Object.keys(INPUTS))('the packer takes %s', async (input) => {
  await expectPacks(input, setUp().context, ffmpeg);
});

test('gifts settle when their context is disposed of under them', async () => {
  const { context, player } = stage({ stallTimeout: 1 });
  const file = await plain(RED);
  const results = [player.play(file, { loops: Infinity }), player.play(file)];
  await event(player, 'start');
  context.dispose();
  expect(await Promise.all(results)).toMatchObject(
    Array(2).fill({ outcome: 'failed', error: { code: 'DISPOSED' } }),
  );
});

test.for([
  ['NotAllowedError', 'blocked', 'PLAYBACK_BLOCKED'],
  // What a browser gives when it pauses a video to save power.
  ['AbortError', 'blocked', 'PLAYBACK_BLOCKED'],
  ['NotSupportedError', 'failed', 'DECODE_FAILED'],
])(
  'case 30: a play() that rejects with %s is an outcome, and the queue goes on',
  async ([name, outcome, code]) => {
    const file = await plain(RED);
    const { player } = stage();
    spyOn(HTMLMediaElement.prototype, 'play').mockRejectedValue(new DOMException('', name));
    const results = await Promise.all([player.play(file, { decoder: 'element' }), player.play(file)]);
    expect(results).toMatchObject([{ outcome, error: { code } }, { outcome: 'played' }]);
  },
);
