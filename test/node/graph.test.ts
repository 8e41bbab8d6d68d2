import { capture, defineFilter, FrameHistory, TextureSource } from 'framepipe';
import {
  brightness,
  contrast,
  crop,
  gaussianBlur,
  lowPass,
  normalBlend,
  sepia,
  solidColorGenerator,
} from 'framepipe/filters';
import { describe, expect, test, vi } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, expectError, growth, identity, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, letterF, mirror, pixelAt, turnClockwise } from '../support/images.js';
import { nextTask } from '../support/waiting.js';

const grey = (level, alpha = 255) => flat(4, 4, [level, level, level, alpha]);
const levelOf = async (node) => (await capture(node)).data[0];

describe('pushing', () => {
  test('changes made in one task flush together, by themselves', async () => {
    const source = (await setUp()).feed(grey(100));
    const filter = source.pipe(brightness());
    const target = filter.pipe(recorder({ pixels: true }));
    filter.set({ brightness: 0.1 });
    await Promise.resolve();
    filter.set({ brightness: 0.2 });
    await nextTask(10);
    expect((await Promise.all(target.frames)).map(({ data }) => data[0])).toEqual([151]);
  });

  test('an idle graph, and a branch with no sink, draw nothing', async () => {
    const { context, feed } = await setUp();
    const source = feed(grey(1));
    source.pipe(gaussianBlur());
    source.pipe(sepia()).pipe(recorder());
    expect(await growth(context, () => context.render())).toMatchObject({ draws: 1 });
    expect(await growth(context, () => (context.render(), nextTask(10)))).toMatchObject({
      draws: 0,
      plans: 0,
    });
  });

  test('a target sees every frame with its time, unless it skips', async () => {
    const { context, feed } = await setUp();
    const source = feed();
    const [all, newest] = [
      source.pipe(recorder({ pixels: true })),
      source.pipe(recorder({ skipsFrames: true })),
    ];
    for (const frame of [1, 2, 3]) source.push(grey(frame), { timestamp: frame * 1e6 });
    context.render();
    expect(all.times).toEqual([1, 2, 3]);
    expect((await Promise.all(all.frames)).map(({ data }) => data[0])).toEqual([1, 2, 3]);
    expect(newest.times).toEqual([3]);
  });

  test('a target with two inputs is told which one a frame is for', async () => {
    const { context, feed } = await setUp();
    const seen = [];
    const target = {
      inputCount: 2,
      receive: ({ input, framebuffer }) => seen.push([input, framebuffer.width]),
    };
    const [first, second] = [feed(flat(3, 1, [])), feed(flat(5, 1, []))];
    first.addTarget(target);
    second.addTarget(target);
    context.render();
    second.push(flat(7, 1, []));
    context.render();
    expect(seen).toEqual([
      [0, 3],
      [1, 5],
      [1, 7],
    ]);
  });

  test('invalidate recomputes from that node down', async () => {
    const { context, picture } = await setUp({ fuse: false });
    const middle = (await picture(grey(9))).pipe(sepia());
    const target = middle.pipe(contrast()).pipe(recorder());
    context.render();
    expect(await growth(context, () => (middle.invalidate(), context.render()))).toMatchObject({
      draws: 2,
      plans: 0,
    });
    expect(target.times).toHaveLength(2);
  });

  test('a target may change the graph, and frames stay in order', async () => {
    const { context, feed } = await setUp();
    const source = feed(grey(0), { timestamp: 0 });
    source.pipe({
      receive({ time }) {
        if (time === 0) for (const timestamp of [1e6, 2e6]) source.push(grey(0), { timestamp });
      },
    });
    const other = source.pipe(recorder());
    context.render();
    context.render();
    expect(other.times).toEqual([0, 1, 2]);
  });

  test('a target that throws is reported, and the others still run', async () => {
    const { context, feed, errors } = await setUp();
    const source = feed(grey(0));
    source.pipe({ receive: () => JSON.parse('{') });
    const other = source.pipe(recorder());
    context.render();
    expect(other.times).toHaveLength(1);
    expect(errors.splice(0)).toMatchObject([{ code: 'CALLBACK_FAILED', cause: expect.any(SyntaxError) }]);
  });

  test('an error with no listener goes to the console', async () => {
    const { context, feed } = await setUp();
    context.removeAllListeners();
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    feed(grey(0)).pipe({ receive: () => JSON.parse('{') });
    context.render();
    expect(logged.mock.calls).toMatchObject([[{ code: 'CALLBACK_FAILED' }]]);
    logged.mockRestore();
  });
});

describe('borrowed framebuffers', () => {
  test('a retained one keeps its pixels while the graph moves on', async () => {
    const { context, feed } = await setUp();
    const source = feed();
    const kept = [];
    source.pipe({ receive: ({ framebuffer }) => kept.push(framebuffer.retain()) });
    for (const level of [10, 20, 30]) source.push(grey(level));
    context.render();
    expect(await Promise.all(kept.map(levelOf))).toEqual([10, 20, 30]);
    expect(await growth(context, () => kept.forEach((framebuffer) => framebuffer.release()))).toMatchObject({
      references: -3,
    });
  });

  test('misuse is refused and upsets no count', async () => {
    const { context, feed } = await setUp();
    let lent;
    feed(grey(0)).pipe({ receive: ({ framebuffer }) => (lent = framebuffer) });
    context.render();
    await expectError(() => lent.release(), 'INVALID_ARGUMENT', /once for each retain/);
    await expectError(() => lent.texture, 'DISPOSED', /retain/);
    expect(context.stats.references).toBe(1);
  });
});

describe('case 34: joins', () => {
  test('a join waits only for the first frame of each input', async () => {
    const { context, feed, picture } = await setUp();
    const [camera, blend] = [feed(), normalBlend()];
    camera.pipe(blend);
    chain(await picture(grey(255, 0)), sepia(), blend);
    const target = blend.pipe(recorder({ pixels: true }));
    context.render();
    await expectError(() => capture(blend), 'NO_FRAME', /FrameSource has no frame/);
    for (const level of [10, 20]) camera.push(grey(level));
    context.render();
    expect((await Promise.all(target.frames)).map(({ data }) => data[0])).toEqual([10, 20]);
  });

  test('a still blends with a still', async () => {
    const { picture } = await setUp();
    const blend = (await picture(grey(0))).pipe(normalBlend());
    (await picture(grey(255, 128))).pipe(blend);
    expect(await levelOf(blend)).toBe(128);
  });

  test('a diamond draws each node once, from the same frame', async () => {
    const { context, feed } = await setUp({ fuse: false });
    const difference = defineFilter({
      name: 'difference',
      inputs: { a: {}, b: {} },
      glsl: 'return abs(a.rgb - b.rgb);',
    })();
    const source = feed();
    const top = source.pipe(identity());
    chain(top, identity(), difference);
    chain(top, identity(), identity(), difference);
    let frames = 0;
    difference.pipe({ receive: () => frames++ });
    for (const level of [50, 100, 150]) {
      expect(await growth(context, () => (source.push(grey(level)), context.render()))).toMatchObject({
        draws: 5,
      });
      expect(await levelOf(difference)).toBe(0);
    }
    expect(frames).toBe(3);
  });

  test('two sources stepped together pair equal numbers', async () => {
    const { context, feed } = await setUp();
    const pair = defineFilter({
      name: 'pair',
      inputs: { a: {}, b: {} },
      glsl: 'return vec3(a.r, b.r, 0.0);',
    })();
    const sources = [feed(), feed()];
    for (const source of sources) source.pipe(pair);
    const target = pair.pipe(recorder({ pixels: true }));
    for (const level of [1, 2, 3]) for (const source of sources) source.push(grey(level));
    context.render();
    expect((await Promise.all(target.frames)).map(({ data }) => [data[0], data[1]])).toEqual([
      [1, 1],
      [2, 2],
      [3, 3],
    ]);
  });
});

describe('wiring', () => {
  test('piping to an occupied input replaces what fed it', async () => {
    const { context, feed } = await setUp();
    const [first, second] = [feed(grey(1)), feed(grey(2))];
    const filter = first.pipe(identity());
    const target = filter.pipe(recorder());
    second.pipe(filter);
    context.render();
    first.push(grey(3));
    context.render();
    expect([await levelOf(filter), target.times.length]).toEqual([2, 1]);
  });

  test('a chain built first takes its context from what feeds it, and gives it up again', async () => {
    const { context, feed } = await setUp();
    const head = identity();
    const tail = head.pipe(identity());
    const source = feed(grey(7)).addTarget(head);
    expect([tail.context === context, await levelOf(tail)]).toEqual([true, 7]);
    source.removeTarget(head);
    expect(tail.context).toBeUndefined();
    await expectError(() => capture(tail), 'NO_FRAME', /input 0 of identity/);
  });

  test('bypass passes the input on', async () => {
    const filter = (await setUp()).feed(grey(100)).pipe(brightness({ brightness: 0.2, bypass: true }));
    expect([await levelOf(filter), await levelOf(filter.set({ bypass: false }))]).toEqual([100, 151]);
  });

  test('bad wiring is refused and changes nothing', async () => {
    const [here, there] = [await setUp(), await setUp()];
    const blend = here.feed(grey(5)).pipe(normalBlend());
    const [top, below] = [here.feed(grey(6)), blend.pipe(identity())];
    await expectError(() => there.feed().pipe(blend, 1), 'MIXED_CONTEXTS', /FrameSource and normalBlend/);
    top.pipe(blend);
    await expectError(() => below.pipe(blend, 1), 'CYCLE', /identity into normalBlend.*FrameHistory/);
    await expectError(() => below.pipe(below), 'CYCLE', /identity into identity/);
    await expectError(() => top.pipe(blend), 'INVALID_ARGUMENT', /no free input/);
    await expectError(() => top.pipe(blend, 2), 'INVALID_ARGUMENT', /no input 2/);
    await expectError(() => below.pipe(top), 'INVALID_ARGUMENT', /takes no input/);
    await expectError(() => top.pipe(sepia), 'INVALID_ARGUMENT', /brackets/);
    expect(await levelOf(below)).toBe(6);
  });

  test('dispose can be called twice, and does not cascade', async () => {
    const { context, feed } = await setUp();
    const source = feed(grey(5));
    const middle = source.pipe(identity());
    const last = middle.pipe(identity());
    middle.dispose();
    middle.dispose();
    await expectError(() => capture(middle), 'DISPOSED', /identity/);
    expect(await levelOf(source.pipe(last))).toBe(5);
    context.dispose();
    await expectError(() => source.push(grey(1)), 'DISPOSED', /FrameSource/);
  });

  test('a chain of 5,000 filters overflows no stack', async () => {
    const last = chain((await setUp()).feed(grey(77)), ...Array.from({ length: 5000 }, () => identity()));
    expect(await levelOf(last)).toBe(77);
  });
});

describe('parameters', () => {
  test.for([
    [() => sepia({ intensty: 1 }), /sepia has no 'intensty'.*intensity/],
    [() => sepia({ intensity: '1' }), /intensity is '1'.*number/],
    [() => sepia({ intensity: NaN }), /intensity is NaN/],
    [() => sepia(0.5), /Pass an object/],
    [() => sepia({ outputSize: [0, 4] }), /outputSize is \[0, 4\]/],
    [() => sepia({ outputSize: [1e6, 1e6] }), /32768/],
    [() => gaussianBlur({ blurRadiusInPixels: -1 }), /from 0/],
    [() => crop({ cropRegion: [0, 0, 0, 1] }), /positive width/],
  ])('%s is refused', ([make, message]) => expectError(make, 'INVALID_PARAMETER', message));

  test('a refused set changes none of them', async () => {
    const filter = (await setUp()).feed(grey(9)).pipe(crop({ cropRegion: [0, 0, 0.5, 0.5] }));
    await expectError(
      () => filter.set({ outputSize: [9, 9], cropRegion: [0.6, 0, 0.5, 1] }),
      'INVALID_PARAMETER',
      /cropRegion/,
    );
    expect(filter.params).toMatchObject({ cropRegion: [0, 0, 0.5, 0.5], outputSize: undefined });
    expect((await capture(filter)).width).toBe(2);
  });

  test("they are copied, so the caller's array may change", async () => {
    const color = [1, 0, 0];
    const generator = solidColorGenerator({ context: (await setUp()).context, color, outputSize: [2, 2] });
    color[1] = 1;
    expect(maxDifference(await capture(generator), [255, 0, 0])).toBe(0);
  });
});

describe('history', () => {
  test('lowPass sees every frame, and neither a slider nor a capture advances it', async () => {
    const source = (await setUp()).feed();
    const filter = source.pipe(lowPass());
    for (const level of [0, 200, 200]) source.push(grey(level));
    expect([await levelOf(filter), await levelOf(filter)]).toEqual([150, 150]);
    expect(await levelOf(filter.set({ filterStrength: 0.25 }))).toBe(175);
    expect(await levelOf(filter.set({ filterStrength: 0.5 }))).toBe(150);
    source.push(grey(50));
    expect(await levelOf(filter)).toBe(100);
  });

  test('its first frame passes through, and a trail fades out completely', async () => {
    const source = (await setUp()).feed(grey(255));
    const filter = source.pipe(lowPass({ filterStrength: 0.95 }));
    expect(await levelOf(filter)).toBe(255);
    for (let frame = 0; frame < 140; frame++) source.push(grey(0));
    expect(await levelOf(filter)).toBe(0);
  });

  test('a graph can be prepared just after its FrameHistory has lost its input', async () => {
    const { context, feed } = await setUp();
    const [source, history] = [feed(), new FrameHistory({ context })];
    source.pipe(history).pipe(recorder());
    for (const level of [10, 20, 30]) source.push(flat(4, 4, [level, level, level]));
    context.render();
    source.removeTarget(history);
    await context.prepare(history);
    expect([history.width, history.height]).toEqual([1, 1]);
  });

  test('a FrameHistory closes a loop', async () => {
    const { context, feed } = await setUp();
    const sum = defineFilter({
      name: 'sum',
      inputs: { now: {}, before: {} },
      glsl: 'return now.rgb + before.rgb;',
    })();
    const source = feed().addTarget(sum);
    chain(sum, new FrameHistory({ context }), sum);
    for (const level of [10, 20, 30]) source.push(grey(level));
    expect([await levelOf(sum), await levelOf(sum)]).toEqual([60, 60]);
    expect(await growth(context, () => (context.render(), nextTask(10)))).toMatchObject({ draws: 0 });
  });
});

describe('TextureSource', () => {
  test("reads the caller's texture, whatever state the caller leaves behind", async () => {
    const { context } = await setUp();
    const { gl } = context;
    const image = letterF();
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA,
      image.width,
      image.height,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      new Uint8Array(image.data),
    );
    const source = new TextureSource({ context });
    for (const flipY of [false, true, false]) {
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(0, 0, 1, 1);
      gl.colorMask(false, true, true, true);
      gl.useProgram(null);
      source.push(texture, { width: image.width, height: image.height, flipY });
      expect(maxDifference(await capture(source), flipY ? mirror(turnClockwise(image, 180)) : image)).toBe(0);
    }
    await expectError(() => source.push({}, { width: 1, height: 1 }), 'INVALID_FRAME', /context\.gl/);
    expect(pixelAt(await capture(source), 0, 0)).toEqual([255, 0, 0, 255]);
    source.dispose();
    expect([gl.isTexture(texture), gl.getError()]).toEqual([true, 0]);
  });
});
