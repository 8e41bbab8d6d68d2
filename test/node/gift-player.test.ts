import { Movie, Scene } from 'framepipe';
import { AlphaVideo, checkAsset, GiftPlayer, packAlphaVideo, type AlphaVideoEvents } from 'framepipe/player';
import { describe, expect, expectTypeOf, onTestFinished, test, vi } from 'vitest';
import { QueuedGift } from '../../src/player/queue/gift.js';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { disc, giftMaker, NEVER, server, withVapBox } from '../support/gifts.js';
import { expectError, growth } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { BLUE, CLEAR, flat, packAlpha, paint, premultiplied, RED } from '../support/images.js';
import { stored } from '../support/stored.js';
import { spyOn } from '../support/stubs.js';
import { event } from '../support/waiting.js';

const { encode, plain, slotted } = giftMaker(ffmpeg);
const quick = { rate: 60 };
const FILES = {
  red: await plain(RED, quick),
  blue: await plain(BLUE, quick),
  veil: await plain([0, 0, 128, 128], quick),
  slot: await slotted({}, { frames: 3, ...quick }),
  bare: await encode([packAlpha(premultiplied(disc()), 'left')], quick),
  damaged: withVapBox(await encode([flat(16, 16, RED)]), '{'),
  page: '<html></html>',
  slow: NEVER,
};

async function stage(options = {}) {
  const { context } = await setUp();
  const scene = new Scene({ context, width: 8, height: 8 });
  const fetch = server(FILES);
  const player = new GiftPlayer(scene, {
    fetch,
    fit: 'fill',
    loadTimeout: 100,
    stallTimeout: 100,
    ...options,
  });
  onTestFinished(() => player.dispose());
  const started = [];
  player.on('start', ({ source }) => started.push(source.split('/').at(-1)));
  return {
    context,
    scene,
    player,
    started,
    requests: fetch.requests,
    play: (name, extra) => player.play(`https://cdn.test/${name}`, extra),
    nextStart: () => event(player, 'start'),
    shows: async (color) => expect(maxDifference(await stored(scene), color)).toBeLessThanOrEqual(3),
  };
}

const outcomes = async (results) => (await Promise.all(results)).map(({ outcome }) => outcome);
const forever = { loops: Infinity };

describe('the queue', () => {
  test('a seek while a gift is paused uses up none of its loops', async () => {
    const { play, nextStart, player } = await stage();
    const result = play('red', { loops: 2 });
    const { video } = await nextStart();
    video.pause();
    await video.seek(video.duration / 2);
    await video.seek(0);
    expect(video.loop).toBe(true);
    player.skip();
    expect((await result).outcome).toBe('cancelled');
  });

  test('plays by priority and then in order, and gives timings and counts', async () => {
    const { play, started, shows } = await stage();
    const results = await Promise.all([
      play('red'),
      play('blue'),
      play('veil'),
      play('slot', { priority: 1, loops: 3 }),
    ]);
    expect(started).toEqual(['red', 'slot', 'blue', 'veil']);
    expect(results.map(({ outcome, frames, droppedFrames }) => [outcome, frames + droppedFrames])).toEqual(
      [3, 3, 3, 9].map((count) => ['played', count]),
    );
    const [first, , last] = results.map(({ timings }) => timings);
    expect(last.waiting).toBeGreaterThan(first.loading + first.playing);
    expect(Math.min(first.loading, first.playing)).toBeGreaterThan(0);
    await shows(CLEAR);
  });

  test('a gift interrupts only one of no higher priority', async () => {
    const { play, nextStart, started } = await stage();
    const results = [play('red', { ...forever, priority: 1 })];
    await nextStart();
    results.push(play('veil', { interrupt: true }), play('blue', { interrupt: true, priority: 1 }));
    expect(await outcomes(results)).toEqual(['interrupted', 'played', 'played']);
    expect(started).toEqual(['red', 'blue', 'veil']);
  });

  test('repeats merge into the one that waits or plays, and update its slots', async () => {
    const { player, play, nextStart, shows } = await stage();
    const counts = [];
    player.on('merge', ({ count }) => counts.push(count));
    const combo = (color) =>
      play('slot', { ...forever, mergeKey: 'rose', slots: { slot: flat(1, 1, color) } });
    const results = [combo(BLUE), combo(RED)];
    await nextStart();
    await shows(RED);
    results.push(combo(BLUE));
    await vi.waitFor(() => shows(BLUE), { timeout: 30_000 });
    player.skip();
    expect(await outcomes(results)).toEqual(['cancelled', 'merged', 'merged']);
    expect([counts, (await results[0]).count]).toEqual([[2, 3], 3]);
  });

  test('a merge that raises a priority moves the gift behind its new equals', async () => {
    const { player, play } = await stage();
    void play('slow');
    const names = ['a', 'b', 'c', 'd', 'e'];
    names.forEach((name, index) => void play(name, { mergeKey: name, priority: index % 2 }));
    void play('c', { mergeKey: 'c', priority: 1 });
    void play('b', { mergeKey: 'b' });
    expect(player.waiting.map(({ mergeKey }) => mergeKey).join('')).toBe('bdcae');
  });

  test('queueing and clearing look at each gift a fixed number of times', async () => {
    const reads = spyOn(QueuedGift.prototype, 'mergeKey', 'get');
    const { player, play } = await stage({ maxQueue: 1000 });
    for (let index = 0; index < 1000; index++) void play('slow', { mergeKey: index, priority: index % 3 });
    player.clear();
    expect(reads.mock.calls.length).toBeLessThan(5000);
  });

  test('past its length it drops the newest of the lowest priority', async () => {
    const { play } = await stage({ maxQueue: 2 });
    const results = [play('red'), play('red'), play('red'), play('red'), play('blue', { priority: 1 })];
    expect(await outcomes(results)).toEqual(['played', 'played', 'dropped', 'dropped', 'played']);
  });

  test('several play at once, the later in front, and follow the scene', async () => {
    const { scene, player, play, nextStart, shows } = await stage({ concurrency: 2 });
    for (const name of ['red', 'veil']) await Promise.all([nextStart(), void play(name, forever)]);
    const third = play('blue');
    expect([player.playing.length, player.waiting.length]).toEqual([2, 1]);
    scene.set({ width: 20, height: 12 });
    await shows([127, 0, 128, 255]);
    player.clear();
    expect((await third).outcome).toBe('cancelled');
    await shows(CLEAR);
  });

  test('each place of a lane shows one gift, and lanes do not wait for each other', async () => {
    const rows = [
      [0, 0, 1, 0.25],
      [0, 0.75, 1, 0.25],
    ];
    const { scene, player, play, nextStart, shows } = await stage({ lanes: { rows } });
    const begin = async (name, options) => {
      const [started, result] = [nextStart(), play(name, { ...forever, ...options })];
      await started;
      return { result };
    };
    const bands = (top, middle, bottom) => paint(8, 8, (x, y) => (y < 2 ? top : y < 6 ? middle : bottom));
    const first = new AbortController();
    await begin('red', { lane: 'rows', signal: first.signal, priority: 1 });
    const second = await begin('blue', { lane: 'rows' });
    void play('blue', { lane: 'rows', ...forever, priority: 5 });
    await shows(bands(RED, CLEAR, BLUE));
    expect(player.waiting).toMatchObject([{ lane: 'rows' }]);

    await Promise.all([nextStart(), first.abort()]);
    await begin('red', { lane: 'rows', interrupt: true });
    expect((await second.result).outcome).toBe('interrupted');
    await shows(bands(BLUE, CLEAR, RED));
    scene.set({ width: 4, height: 4 });
    await shows(paint(4, 4, (x, y) => [BLUE, CLEAR, CLEAR, RED][y]));

    void play('red', { lane: 'rows', priority: 9 });
    await begin('blue');
    await shows(BLUE);
    await expectError(() => play('red', { lane: 'row' }), 'INVALID_ARGUMENT', /no lane/);
    for (const lanes of [[rows], { rows: [] }, { rows: rows[0] }, { rows: [[0, 0, 360, 80]] }])
      await expectError(() => new GiftPlayer(scene, { lanes }), 'INVALID_ARGUMENT', /lanes/);
  });

  test('a held gift stays until another takes its own place', async () => {
    const lanes = { left: [[0, 0, 0.5, 1]], right: [[0.5, 0, 0.5, 1]] };
    const { play, shows } = await stage({ lanes, end: 'hold' });
    for (const [name, lane] of [
      ['red', 'left'],
      ['red', 'right'],
      ['veil', 'right'],
    ])
      await play(name, { lane });
    await shows(paint(8, 8, (x) => (x < 4 ? RED : [0, 0, 128, 128])));
  });

  test('a signal, clear() and dispose() settle everything and abort its requests', async () => {
    const { context, player, play, requests } = await stage();
    const controller = new AbortController();
    const results = [
      play('slow', { signal: controller.signal }),
      play('red', { signal: AbortSignal.abort() }),
    ];
    controller.abort();
    results.push(play('slow'), play('red'));
    const preloading = player.preload('https://cdn.test/2/slow');
    player.dispose();
    player.dispose();
    expect(await outcomes(results)).toEqual(Array(4).fill('cancelled'));
    await expectError(() => preloading, 'DISPOSED', /GiftPlayer/);
    await vi.waitFor(() => expect(requests.filter(({ signal }) => !signal.aborted)).toEqual([]));
    await expectError(() => play('red'), 'DISPOSED', /GiftPlayer/);
    expect([context.stats.references, player.cachedBytes]).toEqual([0, 0]);
  });
});

test('case 26: hold keeps the last frame until the next gift appears', async () => {
  const { player, play, shows } = await stage({ end: 'hold' });
  await play('red');
  await play('none');
  await shows(RED);
  await play('veil');
  await shows([0, 0, 128, 128]);
  await play('red', { end: 'clear' });
  await shows(CLEAR);
  await play('blue');
  player.clear();
  await shows(CLEAR);
});

describe('no gift holds the queue up', () => {
  test('broken files fail with their codes, and are not cached', async () => {
    const { player, play } = await stage();
    const results = await Promise.all([
      play('none'),
      play('page'),
      play('damaged'),
      player.play(7),
      play('red'),
    ]);
    expect(results.map(({ outcome, error }) => error?.code ?? outcome)).toEqual([
      'LOAD_FAILED',
      'DECODE_FAILED',
      'INVALID_METADATA',
      'INVALID_ARGUMENT',
      'played',
    ]);
    expect(player.cachedBytes).toBe(FILES.red.length);
    await expectError(() => play('red', { priority: 'high' }), 'INVALID_ARGUMENT', /priority is 'high'/);
  });

  test('a load times out, and its request is aborted', async () => {
    const { play, requests } = await stage({ loadTimeout: 0.02 });
    const results = await Promise.all([play('slow'), play('2/slow')]);
    expect(results).toMatchObject(Array(2).fill({ outcome: 'timed-out', error: { code: 'TIMED_OUT' } }));
    await vi.waitFor(() => expect(requests.map(({ signal }) => signal.aborted)).not.toContain(false));
    expect(new Set(requests.map(({ url }) => url)).size).toBe(2);
  });

  /** Answers with each of `bodies` in turn, and with the last from then on. */
  const inTurn = (...bodies) =>
    vi.fn(async () => new Response(bodies.length > 1 ? bodies.shift() : bodies[0]));

  test('a download that stalls fails one gift, and is started again for its queued copies', async () => {
    const fetch = inTurn(
      new ReadableStream({ start: (body) => body.enqueue(FILES.red.slice(0, 99)) }),
      FILES.red,
    );
    const { play, player } = await stage({ fetch, loadTimeout: 100 });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const results = [play('red'), play('red'), play('red')];
    await vi.advanceTimersByTimeAsync(100_000).finally(() => vi.useRealTimers());
    expect(await outcomes(results)).toEqual(['timed-out', 'played', 'played']);
    expect([fetch.mock.calls.length, player.cachedBytes]).toEqual([2, FILES.red.length]);
  });

  test('a download that is only slow carries on for the next copy', async () => {
    const { readable, writable } = new TransformStream();
    const writer = writable.getWriter();
    const fetch = inTurn(readable);
    const { play } = await stage({ fetch, loadTimeout: 100 });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const results = [play('red'), play('red')];
    for (const part of [FILES.red.slice(0, 99), FILES.red.slice(99)]) {
      await vi.advanceTimersByTimeAsync(70_000);
      await writer.write(part);
    }
    vi.useRealTimers();
    await writer.close();
    expect([await outcomes(results), fetch.mock.calls.length]).toEqual([['timed-out', 'played'], 1]);
  });

  test('a file that opens but is cut short leaves the cache', async () => {
    const whole = await plain(RED, { ...quick, frames: 30, options: ['-g', '1', '-movflags', '+faststart'] });
    const { play, started } = await stage({ fetch: inTurn(whole.slice(0, whole.length * 0.8), whole) });
    const options = { alphaSide: 'left', premultiplied: true };
    expect(await outcomes([play('red', options), play('red', options)])).toEqual(['failed', 'played']);
    expect(started).toHaveLength(2);
  });

  test('the watchdog ends a gift whose frames stop', async () => {
    const { play, shows } = await stage({ stallTimeout: 0.05 });
    spyOn(Movie.prototype, 'play').mockResolvedValue();
    spyOn(Movie.prototype, 'paused', 'get').mockReturnValue(false);
    expect(await outcomes([play('red'), play('blue')])).toEqual(['stalled', 'stalled']);
    await shows(CLEAR);
  });

  test('case 35: nor does an avatar that is missing or never comes', async () => {
    const { play } = await stage();
    const hanging = Object.assign(new Blob([]), { arrayBuffer: () => NEVER });
    const results = [
      play('slot', { slots: { slot: '/no/such/avatar.png' } }),
      play('slot', { slots: { slot: hanging }, slotTimeout: 0.01 }),
    ];
    expect(await outcomes(results)).toEqual(['played', 'played']);
    expect((await results[0]).slotErrors.get('[slot]').code).toBe('LOAD_FAILED');
  });
});

describe('the cache', () => {
  test('shares downloads, fetches the next gift early, and keeps within its bytes', async () => {
    const cacheBytes = FILES.red.length + FILES.blue.length + FILES.veil.length - 1;
    const { player, play, requests } = await stage({ cacheBytes });
    const names = () => requests.splice(0).map(({ url }) => url.split('/').at(-1));
    const results = [play('red'), play('blue')];
    expect(names()).toEqual(['red']);
    await results[0];
    expect(names()).toEqual(['blue']);
    await Promise.all([...results, play('blue'), play('red'), player.preload('https://cdn.test/red')]);
    expect(names()).toEqual([]);
    for (const name of ['veil', 'red', 'blue']) {
      await play(name);
      expect(player.cachedBytes).toBeLessThanOrEqual(cacheBytes);
    }
    expect(names()).toEqual(['veil', 'blue']);
  });

  test('a preloaded gift is not looked at again', async () => {
    const { context, player } = await stage();
    const draws = async () => (await growth(context, () => player.preload('https://cdn.test/bare'))).draws;
    expect(await draws()).toBeGreaterThan(0);
    expect(await draws()).toBe(0);
  });
});

test('a burst of gifts, some broken, all settle and leave nothing behind', async () => {
  const { context, scene, player, play } = await stage({ concurrency: 4 });
  const names = Array.from({ length: 60 }, (_, index) =>
    index % 20 === 7 ? 'none' : ['red', 'slot', 'veil'][index % 3],
  );
  const results = await outcomes(names.map((name) => play(name, { slots: { slot: flat(2, 2, BLUE) } })));
  expect(results).toEqual(names.map((name) => (name === 'none' ? 'failed' : 'played')));
  context.trim();
  expect([context.stats.references, scene.layers, player.playing]).toEqual([0, [], []]);
});

test.for([{ lopo: true }, null, 7])('every call refuses the options %o, and none throws', async (options) => {
  const { context, scene, player } = await stage();
  const given = options?.lopo ? { ...options, context } : options;
  const calls = [
    AlphaVideo.open(FILES.red, given),
    checkAsset(FILES.red, given),
    packAlphaVideo([], given),
    player.play(FILES.red, options),
    player.preload(FILES.red, options),
    (async () => new GiftPlayer(scene, options))(),
  ];
  const errors = await Promise.all(calls.map((call) => call.catch(({ code }) => code)));
  expect(errors).toEqual(calls.map(() => 'INVALID_ARGUMENT'));
});

test('types take a source’s events on an AlphaVideo, and no others', () => {
  expectTypeOf<AlphaVideoEvents['resize']>().toEqualTypeOf<[size: { width: number; height: number }]>();
  // @ts-expect-error: there is no such event.
  expectTypeOf<AlphaVideoEvents['resized']>();
});
