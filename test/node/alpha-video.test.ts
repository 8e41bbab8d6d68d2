import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { FramepipeError, Movie } from 'framepipe';
import { sepia } from 'framepipe/filters';
import { AlphaVideo, checkAsset } from 'framepipe/player';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import {
  collage,
  disc,
  FRAME,
  giftMaker,
  grey,
  NEVER,
  packedFrame,
  server,
  vapJson,
  withVapBox,
  yyevaJson,
  yyevaTag,
  yyevaTagOf,
} from '../support/gifts.js';
import { expectError, growth, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, packAlpha, paint, photo, pixelAt, premultiplied, random } from '../support/images.js';
import { stored } from '../support/stored.js';
import { event } from '../support/waiting.js';
import { scratchFolder } from '../support/written.js';

const { encode, plain } = giftMaker(ffmpeg);
const art = disc();
const bare = await encode([packedFrame(art)]);
const utf8 = (text) => new TextEncoder().encode(text);

async function opener() {
  const { context, ...rest } = await setUp();
  return { context, ...rest, open: (source, options) => AlphaVideo.open(source, { context, ...options }) };
}

async function expectArt(video, expected = art) {
  const shown = await stored(video);
  expect(psnr(shown, premultiplied(expected))).toBeGreaterThan(36);
  expect(psnr(grey(shown), grey(expected))).toBeGreaterThan(36);
}

describe('metadata', () => {
  test('VAP: inset rects and a half-size mask, with no pixel read', async () => {
    const { context, open } = await opener();
    const layout = { size: [64, 64], color: [4, 4, 48, 32], alpha: [4, 40, 24, 16] };
    const frame = collage(64, 64, [
      [premultiplied(art), 4, 4],
      [grey(disc(24, 16)), 4, 40],
    ]);
    const video = await open(withVapBox(await encode([frame, frame]), vapJson(layout, { frames: 2 })));
    expect(context.stats.draws).toBe(0);
    expect(video.info).toEqual({
      format: 'vap',
      layoutFrom: 'metadata',
      premultiplied: true,
      frameSize: [64, 64],
      size: [48, 32],
      colorRect: layout.color,
      alphaRect: layout.alpha,
      frameCount: 2,
      slots: [],
    });
    await expectArt(video);
  });

  test('YYEVA: the tag, with B-frames and the index last', async () => {
    const options = [...(await yyevaTag(yyevaJson())), '-bf', '2'];
    const video = await (await opener()).open(await encode(Array(4).fill(packedFrame(art)), { options }));
    expect(video.info).toMatchObject({ format: 'yyeva', frameCount: 4, size: [48, 32] });
    await expectArt(video);
  });

  test('a JSON file beside the video, however it was saved', async () => {
    const { open } = await opener();
    const text = JSON.stringify(vapJson(), null, 2);
    const untidy = `\uFEFF// By hand\r\n${text.replaceAll('\n', '\r\n').replace(/\d+/g, '"$&"').replace(/}$/, ',}')}`;
    const fetch = server({ 'gift.mp4': bare, 'gift.json': text });
    for (const metadata of [
      vapJson(),
      yyevaJson(),
      utf8(untidy),
      new Blob([text]),
      'https://cdn.test/gift.json',
    ])
      await expectArt(await open('https://cdn.test/gift.mp4', { metadata, fetch }));
  });

  test('a file that was scaled after export keeps its layout', async () => {
    const twice = (rect) => rect.map((value) => 2 * value);
    const json = vapJson({ size: twice(FRAME.size), color: twice(FRAME.color), alpha: twice(FRAME.alpha) });
    await expectArt(await (await opener()).open(withVapBox(bare, json)));
  });

  test('an untagged file is BT.601 at any size, in its own pixels', async () => {
    const file = await plain([200, 30, 30, 255], { frames: 1, height: 736, options: ['-vf', 'setsar=2'] });
    expect(
      maxDifference(await stored(await (await opener()).open(file)), flat(16, 736, [200, 30, 30])),
    ).toBeLessThanOrEqual(2);
  });

  test("the caller's layout wins, even over damaged metadata", async () => {
    const { open } = await opener();
    const video = await open(withVapBox(bare, '{'), { colorRect: FRAME.color, alphaRect: FRAME.alpha });
    expect(video.info).toMatchObject({ format: 'plain', layoutFrom: 'options' });
    await expectArt(video);
  });
});

describe('AlphaPlayer', async () => {
  const file = await encode([packAlpha(premultiplied(art), 'left')]);

  test('opens by its config, which has a byte-order mark and a trailing comma', async () => {
    const { open } = await opener();
    const folder = scratchFolder();
    const config =
      '\uFEFF{"portrait": {"path": "my gift#1.mp4", "align": 8}, "landscape": {"path": "no.mp4"},}';
    writeFileSync(join(folder, 'config.json'), config);
    writeFileSync(join(folder, 'my gift#1.mp4'), file);
    const fetch = server({ 'config.json?v=2': config, 'my%20gift%231.mp4': file });
    const path = join(folder, 'config.json');
    for (const source of [path, pathToFileURL(path), 'https://cdn.test/a/config.json?v=2']) {
      const video = await open(source, { fetch });
      expect(video.info).toMatchObject({ format: 'alphaplayer', framing: { fit: 'width', align: [0.5, 1] } });
      await expectArt(video);
    }
    await expectError(() => open(path, { orientation: 'landscape' }), 'LOAD_FAILED', /no\.mp4/);
  });

  test('a config that is not JSON in UTF-8 is told so, and not taken for a movie', async () => {
    const { open } = await opener();
    const text = JSON.stringify({ portrait: { path: 'gift.mp4' } });
    for (const config of [Buffer.from(`\uFEFF${text}`, 'utf16le'), `config = ${text}`]) {
      const fetch = server({ 'config.json?v=2': config });
      const opening = () => open('https://cdn.test/config.json?v=2', { fetch });
      await expectError(opening, 'INVALID_METADATA', /config\.json.*JSON in UTF-8/);
    }
  });

  test('a config may not lead out of its folder', async () => {
    const { open } = await opener();
    for (const path of ['../gift.mp4', '/gift.mp4', 'https://other.test/gift.mp4', 'a\\..\\..\\gift.mp4']) {
      const fetch = server({ 'config.json': JSON.stringify({ portrait: { path } }), 'gift.mp4': file });
      await expectError(
        () => open('https://cdn.test/a/config.json', { fetch }),
        'INVALID_METADATA',
        /within its folder/,
      );
      expect(fetch.requests).toHaveLength(1);
    }
  });
});

describe('with no metadata', () => {
  const black = (frame) => flat(frame.width, frame.height, [0, 0, 0]);
  const clip = (frame, settings) => encode([black(frame), ...Array(8).fill(frame), black(frame)], settings);

  test.for(['left', 'right', 'top', 'bottom'])(
    'alpha %s is told from pixels, and so is its convention',
    async (alphaSide) => {
      const { open } = await opener();
      for (const isPremultiplied of [true, false]) {
        const video = await open(
          await clip(packAlpha(isPremultiplied ? premultiplied(art) : art, alphaSide)),
        );
        expect(video.info).toMatchObject({ layoutFrom: 'pixels', alphaSide, premultiplied: isPremultiplied });
        expect(video.index).toBe(0);
        await video.step();
        await expectArt(video);
      }
    },
  );

  test('stacked-alpha-video: AV1 with straight colour, found or named', async () => {
    const { open } = await opener();
    const file = await clip(packAlpha(art, 'bottom'), { options: ['-c:v', 'libaom-av1', '-cpu-used', '8'] });
    for (const options of [{}, { format: 'stacked' }]) {
      const video = await open(file, options);
      expect(video.info).toMatchObject({ format: 'stacked', alphaSide: 'bottom', premultiplied: false });
      await video.step();
      await expectArt(video);
    }
  });

  test('grey art is told from its mask, and a red mask is a mask', async () => {
    const { open } = await opener();
    const tinted = (color) =>
      paint(48, 32, (x, y) => color.map((level) => (level * pixelAt(art, x, y)[3]) / 255));
    for (const [color, mask] of [
      [tinted([120, 120, 120]), grey(art)],
      [premultiplied(art), tinted([255, 0, 0])],
    ]) {
      const video = await open(
        await clip(
          collage(96, 32, [
            [color, 0, 0],
            [mask, 48, 0],
          ]),
        ),
      );
      expect(video.info).toMatchObject({ alphaSide: 'right', premultiplied: true });
    }
  });

  test('a black-and-white movie is no gift, even if one half is brighter throughout', async () => {
    const { open } = await opener();
    const detail = photo(96, 64);
    const shot = (levelAt) =>
      paint(96, 64, (x, y) => Array(3).fill(levelAt(x, y) * (0.6 + pixelAt(detail, x, y)[1] / 640)));
    for (const frame of [
      shot((x, y) => (y < 30 ? 240 : 90)),
      shot((x) => 250 - 2.5 * x),
      shot((x, y) => (y < 8 || y >= 56 ? 0 : 250 - 2 * x)),
    ]) {
      const file = await clip(frame);
      await expectError(() => open(file), 'LAYOUT_UNKNOWN', /format: 'movie'/);
    }
  });

  test('a caller can say that a file is an ordinary movie', async () => {
    const { open } = await opener();
    const frame = packAlpha(premultiplied(art), 'left');
    const file = withVapBox(await encode([frame]), vapJson());
    const video = await open(file, { format: 'movie' });
    expect(video.info).toMatchObject({ format: 'movie', layoutFrom: 'options', size: [96, 32] });
    expect(psnr(await stored(video), frame)).toBeGreaterThan(34);
    await expectError(
      () => open(file, { format: 'movie', alphaSide: 'left' }),
      'INVALID_ARGUMENT',
      /alphaSide/,
    );
  });

  test('it never guesses, and the option that it names works', async () => {
    const { context, open } = await opener();
    for (const frame of [
      photo(96, 64),
      flat(96, 64, [0, 0, 0]),
      collage(96, 32, [
        [grey(art), 0, 0],
        [grey(art), 48, 0],
      ]),
    ]) {
      const file = await clip(frame);
      await expectError(() => open(file), 'LAYOUT_UNKNOWN', /alphaSide/);
      expect((await growth(context, () => open(file, { alphaSide: 'left' }))).draws).toBe(0);
    }
  });
});

test('it is a movie, and a source in any graph', async () => {
  const { context, open, picture } = await opener();
  const frames = [0, 1, 2, 3, 4].map((index) => packAlpha(flat(16, 16, [0, 0, 0, 50 * index]), 'left'));
  const video = await open(await encode(frames, { rate: 50 }), { alphaSide: 'left' });
  expect([video.duration, video.frameRate, video.width, video.hasAudio, video.paused]).toEqual([
    0.1,
    50,
    16,
    false,
    true,
  ]);
  const getters = Object.entries(Object.getOwnPropertyDescriptors(Movie.prototype)).filter(
    ([, { get }]) => get,
  );
  expect(getters.map(([name]) => name).filter((name) => !(name in video))).toEqual([]);
  const target = video.pipe(sepia()).pipe(recorder());
  await video.seek(0.06);
  expect(maxDifference(await stored(video), [0, 0, 0, 150])).toBeLessThanOrEqual(1);
  context.render();
  const { draws, plans } = await growth(context, async () => {
    for await (const { index } of video.frames()) expect(video.index).toBe(index);
  });
  expect([draws, plans, target.times.slice(-5)]).toEqual([5, 0, [0, 0.02, 0.04, 0.06, 0.08]]);

  video.playbackRate = 2;
  await Promise.all([event(video, 'ended'), video.play()]);
  expect(video.index).toBe(4);
  const still = await picture(art);
  await expectError(() => still.pipe(video), 'INVALID_ARGUMENT', /setSlots/);
  video.dispose();
  video.dispose();
  await expectError(() => video.play(), 'DISPOSED', /disposed/);
});

describe('bad input', () => {
  const slot = { srcId: '1', srcTag: 'a', srcType: 'img', w: 8, h: 8 };
  const placed = (mFrame, count = 1) => ({
    src: [slot],
    frame: [{ i: 0, obj: Array(count).fill({ srcId: '1', frame: [0, 0, 8, 8], mFrame }) }],
  });

  test.for([
    ['cut JSON', '{"info": {', 'INVALID_METADATA', /vapc box.*JSON.*alphaSide/],
    ['a missing field', { info: {} }, 'INVALID_METADATA', /info\.videoW.*undefined/],
    [
      'a short rect',
      vapJson({ ...FRAME, alpha: [1, 2, 3] }),
      'INVALID_METADATA',
      /info\.aFrame.*\[1, 2, 3\]/,
    ],
    [
      'a rect outside the frame',
      vapJson({ ...FRAME, alpha: [96, 0, 48, 32] }),
      'INVALID_METADATA',
      /alpha rect.*96×80/,
    ],
    ['a mask outside the frame', vapJson(FRAME, placed([0, 80, 8, 8])), 'INVALID_METADATA', /mask.*96×80/],
    ['a huge slot', vapJson(FRAME, { src: [{ ...slot, w: 1e6 }] }), 'INVALID_METADATA', /src\[0\]\.w.*4096/],
    ['too many slots', vapJson(FRAME, { src: Array(65).fill(slot) }), 'TOO_LARGE', /65.*64/],
    ['too many placements', vapJson(FRAME, placed([0, 40, 8, 8], 33)), 'TOO_LARGE', /33.*32/],
    ['a huge box', ' '.repeat(9 * 2 ** 20), 'TOO_LARGE', /8 MiB/],
  ])('VAP with %s', async ([, json, code, message]) => {
    const { context, open } = await opener();
    await expectError(() => open(withVapBox(bare, json)), code, message);
    expect(context.stats.references).toBe(0);
  });

  test('a YYEVA tag that is damaged, or inflates past the limit', async () => {
    const { open } = await opener();
    const tagged = async (options) => open(await encode([packedFrame(art)], { options: await options }));
    await expectError(() => tagged(yyevaTagOf('not base64!')), 'INVALID_METADATA', /inflate the YYEVA tag/);
    await expectError(
      () => tagged(yyevaTagOf(btoa('not zlib'))),
      'INVALID_METADATA',
      /inflate the YYEVA tag/,
    );
    await expectError(() => tagged(yyevaTag(' '.repeat(2 ** 25))), 'TOO_LARGE', /8 MiB/);
  });

  test('any one field of the wrong kind gives a video or a coded error', async () => {
    const { open } = await opener();
    const text = JSON.stringify(vapJson(FRAME, placed([0, 40, 8, 8])));
    const values = [...text.matchAll(/(?<=:|\[|,)(\d+|"\w+"(?!:))/g)];
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(-1, 0, 1e-9, 1e30, 0.5));
    const property = fc.asyncProperty(fc.constantFrom(...values), junk, async (match, value) => {
      const json =
        text.slice(0, match.index) + JSON.stringify(value) + text.slice(match.index + match[0].length);
      const video = await open(withVapBox(bare, json), { slots: { a: art } }).catch((error) => error);
      if (video instanceof FramepipeError) return void expect(video.code).toBe('INVALID_METADATA');
      expect(await stored(video)).toMatchObject({ width: video.width, height: video.height });
      video.dispose();
    });
    await fc.assert(property, { seed: 6, numRuns: 80 });
  });

  test('files, addresses and options', async () => {
    const { open } = await opener();
    const next = random(1);
    const huge = () => Promise.resolve(new Response('', { headers: { 'content-length': String(2 ** 29) } }));
    const fetch = server({ 'page.mp4': '<html></html>', 'slow.mp4': NEVER });
    await expectError(
      () => open('https://cdn.test/none.mp4', { fetch }),
      'LOAD_FAILED',
      /none\.mp4 answered 404/,
    );
    await expectError(() => open('https://cdn.test/page.mp4', { fetch }), 'DECODE_FAILED', /page\.mp4/);
    await expectError(() => open('https://cdn.test/big.mp4', { fetch: huge }), 'TOO_LARGE', /256 MiB/);
    await expectError(
      () => open('https://cdn.test/slow.mp4', { fetch, signal: AbortSignal.timeout(5) }),
      'ABORTED',
      /abort/,
    );
    await expectError(() => open(join(scratchFolder(), 'none.mp4')), 'LOAD_FAILED', /none\.mp4.*path/);
    await expectError(
      () => open(Uint8Array.from({ length: 999 }, () => next() * 255)),
      'DECODE_FAILED',
      /not a movie/,
    );
    await expectError(() => open(utf8(JSON.stringify(vapJson()))), 'INVALID_ARGUMENT', /\{ metadata \}/);
    await expectError(() => open(bare, { metadata: { name: 1 } }), 'INVALID_METADATA', /none of VAP/);
    await expectError(() => open(undefined), 'INVALID_ARGUMENT', /Pass a URL/);
    await expectError(() => open(bare, { alphaSide: 'up' }), 'INVALID_ARGUMENT', /alphaSide is 'up'/);
    await expectError(() => open(bare, { colorRect: FRAME.color }), 'INVALID_ARGUMENT', /together/);
    await expectError(
      () => open(bare, { colorRect: FRAME.color, alphaRect: [90, 0, 48, 32] }),
      'INVALID_ARGUMENT',
      /alphaRect.*96×80/,
    );
  });
});

test('case 7: checkAsset names what will look wrong', async () => {
  const { context } = await setUp();
  const kinds = async (file, options) =>
    (await checkAsset(file, { context, ...options })).warnings.map(({ kind }) => kind);
  const halves = (image) => encode([packAlpha(image, 'left')]);
  const veiled = paint(48, 32, (x, y) => [0, 0, 0, Math.max(16, pixelAt(art, x, y)[3])]);
  const smallMask = collage(96, 80, [
    [premultiplied(art), 0, 0],
    [grey(disc(24, 16)), 48, 0],
  ]);
  expect(await kinds(withVapBox(bare, vapJson()))).toEqual([]);
  expect(
    await kinds(withVapBox(await encode([smallMask]), vapJson({ ...FRAME, alpha: [48, 0, 24, 16] }))),
  ).toEqual(['small-mask']);
  expect(await kinds(await halves(art), { alphaSide: 'left' })).toEqual(['straight-color']);
  expect(await kinds(await halves(veiled), { alphaSide: 'left' })).toEqual(['veil']);
  expect(await kinds(await halves(premultiplied(art)))).toEqual(['no-metadata']);
});
