import { readFileSync } from 'node:fs';
import * as framepipe from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test, vi } from 'vitest';
import { readLink } from '../../docs/.vitepress/playground/model/link.js';
import { beepingClip, bufferOf, mixDown, sine } from '../support/beeps.js';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { photo } from '../support/images.js';

// It exists only inside the site's bundler.
vi.mock('vitepress', () => ({ withBase: (path) => path }));

const {
  Captions,
  capture,
  keyframes,
  loadPreset,
  Mixer,
  Movie,
  savePreset,
  Scene,
  Sound,
  TextSource,
  Timeline,
  Transition,
} = framepipe;
const CLIP = ffmpeg(...beepingClip(30));
const rising = (from, to) =>
  keyframes([
    { time: 0, value: from, easing: 'ease-in' },
    { time: 1, value: to },
  ]);
const fixture = (name) => readFileSync(`test/fixtures/presets/${name}.json`, 'utf8');

test.for(['chain', 'branches'])(
  '%s, as 0.1.0 saved it and as it linked to it, opens unchanged',
  async (name) => {
    const input = (await setUp()).feed(photo(24, 16));
    const { preset } = await readLink(JSON.parse(fixture('links'))[name]);
    for (const source of [fixture(name), preset]) {
      const { outputs, output } = loadPreset(source, { filters, assets: { input } });
      expect(savePreset(outputs)).toMatchObject(JSON.parse(fixture(name)));
      expect((await capture(output)).width).toBe(name === 'chain' ? 24 : 12);
    }
  },
);

async function openAssets() {
  const { context, picture } = await setUp();
  const assets = {
    a: await Movie.open(CLIP, { context }),
    b: await Movie.open(CLIP, { context }),
    still: await picture(photo(16, 16)),
    music: await Sound.open(bufferOf(1, sine(300)), { context }),
  };
  return { context, assets };
}

test('a whole project comes back in another context with the same frames and sound', async () => {
  const { context, assets } = await openAssets();
  const size = { width: 64, height: 64, context };
  const badge = new Scene({ ...size, background: [0, 0, 1, 0.2] });
  badge.add(assets.still, {
    x: rising(0, 40),
    cornerRadius: Infinity,
    mask: new TextSource({ text: 'O', context }),
  });
  const timeline = new Timeline({ ...size, frameRate: 10 });
  timeline.add(assets.a.pipe(filters.brightness({ brightness: rising(0, -0.5) })), { from: 0.2 });
  timeline.add(assets.b, {
    volume: rising(1, 0),
    transition: { type: 'luma-wipe', matte: assets.still, duration: 0.4 },
  });
  timeline.add(badge.pipe(new Transition(size)), { opacity: rising(1, 0.5) });
  const cues = [{ start: 0.5, end: 1, text: '<b>' }];
  timeline.add(new Captions({ cues, follow: timeline, fontSize: 20 }), { at: 0.3 });
  const mixer = new Mixer({ context });
  mixer.add(timeline);
  mixer.add(assets.music, { volume: rising(0, 1), delay: 0.1 });

  const text = JSON.stringify(savePreset([timeline, mixer], { assets }));
  const there = await openAssets();
  const { outputs } = loadPreset(text, { filters, kinds: framepipe, assets: there.assets });
  expect(JSON.parse(text).version).toBe(2);
  expect(savePreset(outputs, { assets: there.assets })).toEqual(JSON.parse(text));
  expect(await mixDown(outputs[1], 1.4)).toEqual(await mixDown(mixer, 1.4));
  expect(outputs[0].frameCount).toBe(14);
  for await (const { time } of timeline.frames()) {
    await outputs[0].seek(time);
    expect(maxDifference(await capture(outputs[0]), await capture(timeline)), `at ${time}`).toBe(0);
  }
});

describe('a bad project names its field and changes nothing', () => {
  const PROJECT = `{ "version": 2, "nodes": [
    { "kind": "TextSource", "params": { "text": "Hi" } },
    { "kind": "Timeline", "params": { "width": 64, "height": 64 }, "clips": [
      { "source": { "asset": "a" }, "params": { "to": 1 } },
      { "source": { "node": 0 }, "params": { "x": { "keyframes": [{ "time": 0, "value": 0 }, { "time": 1, "value": 9 }] } } }
    ] }
  ], "outputs": [{ "node": 1 }] }`;

  test.for([
    ['"to": 1', '"to": 4', /nodes\[1\]\.clips\[0\].*to is 4/],
    ['"time": 0', '"time": 2', /nodes\[1\]\.clips\[1\]\.params\.x.*keyframes\[1\]\.time/],
    ['"asset": "a"', '"asset": "gone"', /nodes\[1\]\.clips\[0\]\.source needs the asset 'gone'/],
    ['"node": 0', '"node": 1', /nodes\[1\]\.clips\[1\]\.source.*earlier/],
    ['"to": 1', '"mask": { "node": 1 }', /nodes\[1\]\.clips\[0\]\.params\.mask.*earlier/],
    ['"TextSource"', '"Scene"', /nodes\[0\]\.kind is 'Scene'.*kinds/],
    ['"TextSource"', '"Camera"', /nodes\[0\]\.kind is 'Camera'/],
    ['"clips"', '"layers"', /nodes\[1\] has an unknown field 'layers'/],
    [
      '"text": "Hi"',
      '"fonts": [{ "family": "A", "source": "a.ttf" }]',
      /nodes\[0\]\.params\.fonts\[0\]\.source.*fetches nothing/,
    ],
    [
      '"text": "Hi"',
      '"fonts": [{ "family": "A", "source": { "asset": "a.ttf" } }]',
      /fonts\[0\]\.source needs the asset 'a.ttf'/,
    ],
  ])('%s → %s', async ([good, bad, message]) => {
    const { context } = await setUp();
    const a = await Movie.open(CLIP, { context });
    const load = () =>
      loadPreset(PROJECT.replace(good, bad), { kinds: [TextSource, Timeline], assets: { a } });
    await expectError(load, 'INVALID_PRESET', message);
    expect((await capture(a)).width).toBe(64);
  });
});
