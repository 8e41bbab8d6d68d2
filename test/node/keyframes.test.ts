import { capture, defineFilter, keyframes, keyframesOf, Scene, setKeyframeClock } from 'framepipe';
import { brightness, normalBlend } from 'framepipe/filters';
import { describe, expect, it } from 'vitest';
import { expectError, growth, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';

const paint = defineFilter({
  name: 'paint',
  params: {
    level: { type: 'number', default: 0 },
    share: { type: 'number', default: 0, limits: [0, 1] },
    count: { type: 'integer', default: 0 },
    at: { type: 'point', default: [0, 0] },
    tint: { type: 'color', default: [0, 0, 0] },
    on: { type: 'boolean', default: false },
  },
  glsl: 'return vec3(level, at);',
});

const solid = (width, height, color) => ({
  width,
  height,
  data: Uint8ClampedArray.from({ length: 4 * width * height }, (_, index) => color[index % 4]),
});
const ramp = (from, to, easing?) =>
  keyframes([
    { time: 1, value: from, easing },
    { time: 3, value: to },
  ]);

async function setUpMoving() {
  const tools = await setUp();
  const source = tools.feed();
  const goTo = (time) => source.push(solid(8, 1, [0, 0, 0, 255]), { timestamp: Math.round(time * 1e6) });
  goTo(0);
  const paramsAt = (node, time) => (goTo(time), tools.context.render(), node.params);
  return { ...tools, source, goTo, paramsAt };
}

describe('keyframes', () => {
  it('give each frame that a target sees the value at its own time, and hold beyond their ends', async () => {
    const { source, goTo, context } = await setUpMoving();
    const target = recorder({ pixels: true });
    source.pipe(paint({ level: ramp(0.2, 1), at: ramp([0, 1], [0.8, 0.2]) })).pipe(target);
    for (const time of [2, 2.5, 9, 1.5]) goTo(time);
    context.render();
    expect((await Promise.all(target.frames)).map(({ data }) => [...data.slice(0, 3)])).toEqual([
      [51, 0, 255],
      [153, 102, 153],
      [204, 153, 102],
      [255, 204, 51],
      [102, 51, 204],
    ]);
  });

  // Values at 10%, 25%, 50% and 90%.
  it.each([
    ['linear', [0.1, 0.25, 0.5, 0.9]],
    ['ease', [0.0948, 0.4085, 0.8024, 0.9943]],
    ['ease-in', [0.017, 0.0935, 0.3154, 0.8394]],
    ['EASE-OUT ', [0.1606, 0.3781, 0.6846, 0.983]],
    ['cubic-bezier(.42,0,.58,1)', [0.0197, 0.1292, 0.5, 0.9803]],
    ['step-start', [1, 1, 1, 1]],
    ['step-end', [0, 0, 0, 0]],
    ['steps(4)', [0, 0.25, 0.5, 0.75]],
    ['steps(3, jump-none)', [0, 0, 0.5, 1]],
    ['steps(3, jump-both)', [0.25, 0.25, 0.5, 0.75]],
    ['linear(0, 0.8, 1)', [0.16, 0.4, 0.8, 0.96]],
    ['linear(0, 0.5 25% 75%, 1)', [0.2, 0.5, 0.5, 0.8]],
  ])('ease as CSS does with %s', async (easing, expected) => {
    const { source, paramsAt } = await setUpMoving();
    const filter = source.pipe(paint({ level: ramp(0, 1, easing) }));
    const levels = [0.1, 0.25, 0.5, 0.9].map((progress) => paramsAt(filter, 1 + 2 * progress).level);
    expect(levels).toEqual(expected.map((level) => expect.closeTo(level, 3)));
  });

  it('keep to what the parameter takes, and mix colours premultiplied', async () => {
    const { source, paramsAt } = await setUpMoving();
    const share = ramp(0, 1, 'cubic-bezier(0.3, 3, 0.6, 3)');
    const filter = source.pipe(paint({ share, count: ramp(0, 5), tint: ramp([1, 0, 0], [0, 0, 0, 0]) }));
    expect(paramsAt(filter, 1.5)).toMatchObject({ share: 1, count: 1, tint: [1, 0, 0, 0.75] });
  });

  it('jump between two at one time, on the frame whose time is rounded down', async () => {
    const { source, paramsAt } = await setUpMoving();
    const level = keyframes([0, 1].map((value) => ({ time: 1 / 30, value })));
    const filter = source.pipe(paint({ level }));
    expect([0.03, 1 / 30].map((time) => paramsAt(filter, time).level)).toEqual([0, 1]);
  });

  it("move a still layer by its scene's time, out of view and back", async () => {
    const { context, source, goTo, picture } = await setUpMoving();
    const scene = new Scene({ context, width: 8, height: 1 });
    scene.add(source);
    const dot = (await picture(solid(1, 1, [0, 0, 0, 255]))).pipe(brightness({ brightness: ramp(0.2, 1) }));
    scene.add(dot, { x: ramp(-2, 6) });
    const rowAt = async (time) => (
      goTo(time),
      [...(await capture(scene)).data.filter((_, i) => i % 4 === 0)]
    );
    expect(await rowAt(0)).toEqual([0, 0, 0, 0, 0, 0, 0, 0]);
    expect(await rowAt(2)).toEqual([0, 0, 153, 0, 0, 0, 0, 0]);
    expect(await rowAt(3)).toEqual([0, 0, 0, 0, 0, 0, 255, 0]);
  });

  it('fade in the only layer, from nothing', async () => {
    const { context, source, goTo } = await setUpMoving();
    const scene = new Scene({ context, width: 8, height: 1 });
    scene.add(source, { opacity: ramp(0, 0.8) });
    expect((await capture(scene)).data[3]).toBe(0);
    goTo(2);
    expect((await capture(scene)).data[3]).toBe(102);
  });

  it('need no new plan, program or texture', async () => {
    const { context, source, paramsAt } = await setUpMoving();
    const filter = source.pipe(paint({ level: ramp(0, 1) }));
    filter.pipe(recorder());
    context.render();
    const grown = await growth(context, () => [1.1, 1.2, 1.3].forEach((time) => paramsAt(filter, time)));
    expect(grown).toMatchObject({ draws: 3, plans: 0, programsLinked: 0, texturesCreated: 0 });
  });

  it('end when a plain value is set, and go through JSON', async () => {
    const { source, paramsAt } = await setUpMoving();
    const filter = source.pipe(paint({ level: ramp(0, 1) }));
    paramsAt(filter, 2);
    filter.set({ level: 0.25, share: keyframes(JSON.parse(JSON.stringify(ramp(0, 1, 'linear'))).keyframes) });
    expect(filter.params).toMatchObject({ level: 0.25, share: 0.5 });
    expect(paramsAt(filter, 3)).toMatchObject({ level: 0.25, share: 1 });
    expect(JSON.stringify(keyframesOf(filter))).toBe(
      '{"share":{"keyframes":[{"time":1,"value":0,"easing":"linear"},{"time":3,"value":1}]}}',
    );
  });

  it.each([
    [[], /at least one/],
    [[2, 3, 1].map((time) => ({ time, value: 0 })), /keyframes\[2\]\.time is 1, before the 3/],
    [[{ value: 0 }], /keyframes\[0\]\.time is missing/],
    [[{ time: 0 }], /keyframes\[0\]\.value is missing/],
    [[{ time: 0, value: 'red' }], /keyframes\[0\]'s value is 'red'/],
    [[{ time: 0, value: 0, ease: 'ease' }], /keyframes\[0\] has no 'ease'/],
    ...['easeIn', 'steps(0)', 'steps(1, jump-none)', 'cubic-bezier(2, 0, 1, 1)', 'linear(1)'].map(
      (easing) => [[{ time: 0, value: 0, easing }], /keyframes\[0\]'s easing/],
    ),
  ])('refuse %j', (keys, message) => expectError(() => keyframes(keys), 'INVALID_ARGUMENT', message));

  it('follow one clock if they are given it, whichever of two sources moved last', async () => {
    const { source, feed, paramsAt } = await setUpMoving();
    const blend = source.pipe(normalBlend(), 0);
    feed(solid(8, 1, [0, 0, 0, 0])).pipe(blend, 1);
    const filter = blend.pipe(paint({ level: ramp(0, 1) }));
    const end = filter.pipe(brightness());
    const clock = { time: 1.5 };
    setKeyframeClock(end, clock);
    expect(paramsAt(filter, 3).level).toBe(0.25);
    clock.time = 3;
    expect((await capture(end)).data[0]).toBe(255);
    setKeyframeClock(end);
    expect(paramsAt(filter, 2).level).toBe(0.5);
    await expectError(() => setKeyframeClock(end, 2), 'INVALID_ARGUMENT', /2 has no time/);
  });

  it('are refused where they do not suit, and then change nothing', async () => {
    const { context, source, paramsAt } = await setUpMoving();
    const filter = source.pipe(paint({ level: ramp(0, 1) }));
    for (const [changes, message] of [
      [{ share: ramp(0, 2) }, /paint's share\.keyframes\[1\]\.value is 2/],
      [{ at: ramp([0, 0], 1) }, /at\.keyframes\[1\]\.value is 1/],
      [{ on: ramp(0, 1) }, /on cannot have keyframes/],
      [{ share: ramp(0, 1), nothing: ramp(0, 1) }, /has no 'nothing'/],
    ])
      await expectError(() => filter.set({ level: 0, ...changes }), 'INVALID_PARAMETER', message);
    expect(paramsAt(filter, 2)).toMatchObject({ level: 0.5, share: 0 });
    await expectError(
      () => new Scene({ context, width: ramp(1, 2), height: 1 }),
      'INVALID_ARGUMENT',
      /width/,
    );
  });
});
