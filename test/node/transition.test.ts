import { capture, defineFilter, keyframes, Transition } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { expectError, growth, identity, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, noise, paint, pixelAt, premultiplied } from '../support/images.js';
import { spyOn } from '../support/stubs.js';

const [OLD, NEW, THIRD] = [1, 2, 3].map((seed) => noise(8, 8, { seed }));
const mixed = (a, b, amountAt) =>
  paint(8, 8, (x, y) =>
    pixelAt(a, x, y).map((level, channel) => level + (pixelAt(b, x, y)[channel] - level) * amountAt(x, y)),
  );

async function showing(image = OLD) {
  const tools = await setUp();
  const transition = tools.feed(image).pipe(new Transition({ context: tools.context, width: 8, height: 8 }));
  const differsFrom = async (expected) => maxDifference(await capture(transition), expected);
  return { ...tools, transition, differsFrom };
}

const RAMP = paint(8, 1, (x) => Array(3).fill(x * 36));
const BAR = paint(8, 8, (x) => [255, 255, 255, x < 2 ? 255 : 0]);

describe('a filter as the type', () => {
  const wipe = defineFilter({
    name: 'wipe',
    params: { progress: { type: 'number', default: 0 }, down: { type: 'boolean', default: false } },
    inputs: { from: {}, to: {} },
    alpha: 'premultiplied',
    glsl: 'return (down ? uv.y : uv.x) < progress ? to : from;',
  });

  test("its keyframes count from the switch's start", async () => {
    const { transition, feed } = await showing();
    const grey = defineFilter({
      ...wipe.definition,
      params: { ...wipe.definition.params, level: { type: 'number', default: 0 } },
      glsl: 'return vec4(vec3(level), 1.0);',
    });
    const level = keyframes([0, 1].map((time) => ({ time, value: time })));
    void transition.switchTo(feed(NEW), {
      type: grey({ level }),
      duration: 2,
      easing: 'ease-in-out',
      clock: 'manual',
    });
    for (const [progress, expected] of [
      [0.1, 51],
      [0.4, 204],
      [0.9, 255],
    ]) {
      transition.progress = progress;
      expect((await capture(transition)).data[0]).toBe(expected);
    }
  });

  test('takes a factory or a filter, and can be interrupted, with no new plan for its progress', async () => {
    const { context, transition, feed, differsFrom } = await showing();
    const first = transition.switchTo(feed(NEW), { type: wipe, clock: 'manual' });
    transition.progress = 0.25;
    await capture(transition);
    const half = mixed(OLD, NEW, (x) => Number(x < 4));
    const grew = await growth(context, async () => {
      transition.progress = 0.5;
      expect(await differsFrom(half)).toBe(0);
    });
    expect(grew.plans).toBe(0);
    void transition.switchTo(feed(THIRD), { type: wipe({ down: true }), clock: 'manual' });
    transition.progress = 0.25;
    expect([await first, await differsFrom(mixed(half, THIRD, (x, y) => Number(y < 2)))]).toEqual([false, 0]);
  });

  test('any other is refused, and every refusal is a rejection', async () => {
    const { transition, feed } = await showing();
    const refusals = [{ type: identity }, { type: wipe, kind: 1 }, null].map((options) =>
      transition.switchTo(feed(NEW), options),
    );
    const errors = await Promise.all(
      [...refusals, transition.switchTo()].map((each) => each.catch((error) => error)),
    );
    expect(errors.map(({ code }) => code)).toEqual(Array(4).fill('INVALID_ARGUMENT'));
    expect(errors[0].message).toMatch(/two inputs and a number called progress/);
    expect(() => transition.pipe(transition)).toThrow(/cycle/);
  });
});

describe('by hand', () => {
  test.for([
    [{ type: 'fade' }, mixed(OLD, NEW, () => 0.25)],
    [{ type: 'fade', easing: 'ease-in-out' }, mixed(OLD, NEW, () => 0.15625)],
    [{ type: 'fade-through-color', color: [0, 1, 0] }, mixed(OLD, flat(8, 8, [0, 255, 0]), () => 0.5)],
    [{ type: 'fade-through-color', cutAt: 0.1 }, mixed(flat(8, 8, [0, 0, 0]), NEW, () => 1 / 6)],
    [{ type: 'slide' }, paint(8, 8, (x, y) => (x < 6 ? pixelAt(OLD, x + 2, y) : pixelAt(NEW, x - 6, y)))],
    [
      { type: 'slide', direction: 'down' },
      paint(8, 8, (x, y) => (y < 2 ? pixelAt(NEW, x, y + 6) : pixelAt(OLD, x, y - 2))),
    ],
    [
      { type: 'swipe', direction: 'right' },
      paint(8, 8, (x, y) => (x < 2 ? pixelAt(NEW, x + 6, y) : pixelAt(OLD, x, y))),
    ],
    [
      { type: 'swipe', direction: 'up', reveal: true },
      paint(8, 8, (x, y) => (y < 6 ? pixelAt(OLD, x, y + 2) : pixelAt(NEW, x, y))),
    ],
    [{ type: 'luma-wipe', softness: 0, invert: true }, mixed(OLD, NEW, (x) => Number(x >= 6))],
    [{ type: 'luma-wipe', softness: 0.5 }, mixed(OLD, NEW, (x) => Math.max(0, 0.75 - (x * 72) / 255))],
  ])('%j starts at the old picture and ends at the new', async ([options, quarterWay]) => {
    const { transition, feed, differsFrom } = await showing();
    const done = transition.switchTo(feed(NEW), { ...options, clock: 'manual', matte: feed(RAMP) });
    for (const [progress, expected] of [
      [0, OLD],
      [0.25, quarterWay],
      [0.999999, NEW],
      [0, OLD],
      [1, NEW],
    ]) {
      transition.progress = progress;
      expect([progress, (await differsFrom(expected)) <= 1]).toEqual([progress, true]);
    }
    expect(await done).toBe(true);
  });

  test('a stinger covers a cut', async () => {
    const { transition, feed, differsFrom } = await showing();
    transition.switchTo(feed(NEW), { type: 'stinger', overlay: feed(BAR), cutAt: 0.3, clock: 'manual' });
    for (const [progress, under] of [
      [0.29, OLD],
      [0.3, NEW],
    ]) {
      transition.progress = progress;
      expect(await differsFrom(mixed(under, BAR, (x) => Number(x < 2)))).toBe(0);
    }
    transition.progress = 1;
    expect(await differsFrom(NEW)).toBe(0);
  });

  test('pictures of other sizes are fitted, and translucent ones fade without darkening', async () => {
    const { transition, feed } = await showing(flat(2, 1, [255, 255, 255, 128]));
    transition.switchTo(feed(flat(64, 64, [255, 255, 255, 64])), { clock: 'manual' });
    transition.progress = 0.5;
    const expected = premultiplied(paint(8, 8, (_, y) => [255, 255, 255, y >= 2 && y < 6 ? 96 : 32]));
    expect(maxDifference(await capture(transition, { premultiplied: true }), expected)).toBe(0);
  });

  test('an interruption causes no jump, however many come in a row', async () => {
    const { transition, feed, differsFrom } = await showing();
    const nodes = [NEW, THIRD, OLD].map((image) => feed(image));
    const outcomes = [];
    for (let index = 0; index < 20; index++) {
      const before = await capture(transition);
      outcomes.push(
        transition.switchTo(nodes[index % 3], { type: index % 5 === 1 ? 'swipe' : 'fade', clock: 'manual' }),
      );
      expect(await differsFrom(before)).toBeLessThanOrEqual(1);
      transition.progress = 0.4;
    }
    transition.progress = 1;
    expect(await Promise.all(outcomes)).toEqual([...Array(19).fill(false), true]);
    expect([await differsFrom(THIRD), transition.current === nodes[1]]).toEqual([0, true]);
  });

  test('progress plans nothing, and at rest only the node on show is drawn', async () => {
    const { context, transition, feed } = await showing();
    const old = transition.current;
    transition.pipe(recorder());
    for (const type of ['fade', 'slide']) {
      transition.switchTo(feed(NEW), { type, clock: 'manual' });
      context.render();
      expect(await growth(context, () => ((transition.progress = 0.5), context.render()))).toMatchObject({
        plans: 0,
      });
      transition.progress = 1;
    }
    context.render();
    expect(await growth(context, () => (old.push(NEW), context.render()))).toMatchObject({ draws: 0 });
  });
});

describe('on a clock', () => {
  test('real time, which starts with the first frame of what is coming', async () => {
    const { transition, feed, differsFrom } = await showing();
    let now = 0;
    spyOn(performance, 'now').mockImplementation(() => now);
    const next = feed();
    const done = transition.switchTo(next, { duration: 2 });
    now = 5000;
    expect(await differsFrom(OLD)).toBe(0);
    next.push(NEW);
    expect(await differsFrom(OLD)).toBe(0);
    now = 6500;
    expect(await differsFrom(mixed(OLD, NEW, () => 0.75))).toBeLessThanOrEqual(1);
    now = 7000;
    expect([await done, await differsFrom(NEW)]).toEqual([true, 0]);
  });

  test("a node's frames, so that an offline run gets every step, even across a loop", async () => {
    const { context, transition, feed } = await showing();
    const movie = transition.current;
    const show = (frame) => movie.push(flat(8, 8, [0, 0, 0]), { timestamp: Math.round((frame * 1e6) / 30) });
    show(7);
    const done = transition.switchTo(feed(flat(8, 8, [0, 0, 200])), { duration: 4 / 30, clock: movie });
    const target = transition.pipe(recorder({ pixels: true }));
    for (const frame of [8, 9, 0, 1, 2]) show(frame);
    context.render();
    expect((await Promise.all(target.frames)).map(({ data }) => data[2])).toEqual([
      0, 50, 100, 100, 150, 200,
    ]);
    expect(await done).toBe(true);
  });
});

describe('ending early', () => {
  test('an abort or a disposed node goes back, and disposing settles', async () => {
    const { transition, feed, differsFrom } = await showing();
    const stop = new AbortController();
    const aborted = transition.switchTo(feed(NEW), { clock: 'manual', signal: stop.signal });
    transition.progress = 0.5;
    stop.abort();
    await expectError(() => aborted, 'ABORTED', /signal/);
    expect(await differsFrom(OLD)).toBe(0);
    const orphaned = transition.switchTo(feed(NEW), { duration: 1000 });
    transition.current.dispose();
    expect([await orphaned, await differsFrom(OLD)]).toEqual([false, 0]);
    const pending = transition.switchTo(feed(NEW), { duration: 1000 });
    transition.dispose();
    transition.dispose();
    expect(await pending).toBe(false);
  });

  test('a switch goes on when the one that overtook it is aborted', async () => {
    const { transition, feed, differsFrom } = await showing();
    const stop = new AbortController();
    transition.switchTo(feed(NEW), { clock: 'manual' });
    transition.progress = 0.5;
    const aborted = transition.switchTo(feed(THIRD), { clock: 'manual', signal: stop.signal });
    stop.abort();
    await expectError(() => aborted, 'ABORTED', /signal/);
    expect(transition.progress).toBe(0.5);
    expect(await differsFrom(mixed(OLD, NEW, () => 0.5))).toBeLessThanOrEqual(1);
    transition.progress = 1;
    expect(await differsFrom(NEW)).toBe(0);
  });

  test('bad input changes nothing, and a failing filter gives no frame', async () => {
    const { transition, feed, differsFrom } = await showing();
    const next = feed(NEW);
    transition.switchTo(next, { clock: 'manual' });
    transition.progress = 0.5;
    await expectError(() => transition.switchTo(transition), 'CYCLE', /cycle/);
    await expectError(() => transition.switchTo(next, { type: 'spin' }), 'INVALID_ARGUMENT', /'luma-wipe'/);
    await expectError(() => transition.switchTo(next, { type: 'stinger' }), 'INVALID_ARGUMENT', /overlay/);
    await expectError(
      async () => transition.switchTo(next, { clock: (await setUp()).feed() }),
      'MIXED_CONTEXTS',
      /context/,
    );
    await expectError(() => (transition.progress = NaN), 'INVALID_ARGUMENT', /0 to 1/);
    expect(await differsFrom(mixed(OLD, NEW, () => 0.5))).toBeLessThanOrEqual(1);
    const broken = defineFilter({ name: 'broken', build: () => JSON.parse('') });
    transition.switchTo(next.pipe(broken()), { clock: 'manual' });
    await expectError(() => capture(transition), 'INVALID_FILTER', /broken/);
  });
});
