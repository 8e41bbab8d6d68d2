import {
  Camera,
  capture,
  captureBlob,
  captureFrame,
  defineFilter,
  Display,
  FrameHistory,
  FramepipeError,
  FrameSink,
  FrameSource,
  H265Source,
  MaskSync,
  Movie,
  MovieWriter,
  Picture,
  Scene,
  StreamSink,
} from 'framepipe';
import { buffer, crop, gaussianBlur, lowPass, normalBlend, sepia } from 'framepipe/filters';
import { AlphaVideo, GiftPlayer } from 'framepipe/player';
import { expect, onTestFinished, test } from 'vitest';
import { annexB, numberedClip, x265 } from '../support/clips.js';
import { giftMaker } from '../support/gifts.js';
import { recordGlErrors } from '../support/gl-errors.js';
import { recorder } from '../support/graph.js';
import { noise, random } from '../support/images.js';
import { openLedger } from '../support/leak-ledger.js';
import { scriptedTrack } from '../support/live.js';
import { loseGl } from '../support/loss.js';
import { createCanvas, ffmpeg, mount, setUp } from '../support/page.js';
import { spyOn } from '../support/stubs.js';
import { nextTask, until } from '../support/waiting.js';

// VITE_LEAKS=full npx vitest run leaks
const [STEPS, GIFTS] = import.meta.env.VITE_LEAKS === 'full' ? [10_000, 1200] : [1000, 15];
const SEED = Number(import.meta.env.VITE_LEAK_SEED ?? 23);

const broken = defineFilter({ name: 'broken', glsl: 'return oops;' });
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle r="6"/></svg>';
/** What a context may keep for reuse until it is disposed. */
const REUSED = /^(GL (Program|Shader|Sampler|VertexArray)|listener \/src\/core\/graph\/context)/;

const EXERCISED = [
  'GL Texture',
  'GL Framebuffer',
  'GL Buffer',
  'GL Sync',
  'VideoFrame',
  'ImageBitmap',
  'VideoDecoder',
  'VideoEncoder',
  'worker',
  'object URL',
  'timer',
  'listener',
  'observer',
];

async function makeFiles() {
  const gifts = giftMaker(ffmpeg);
  return {
    h264: await ffmpeg([numberedClip()]),
    h265: await ffmpeg([numberedClip(x265('bframes=0'))]),
    stream: await ffmpeg([annexB('bframes=0', { frames: 3 })]),
    gift: await gifts.slotted({}, { frames: 3 }),
  };
}

test.for(['a private', "a caller's"])(
  `cases 20 and 23: ${STEPS} random steps on %s canvas leave nothing behind`,
  { timeout: 120 * STEPS },
  async (which) => {
    const files = await makeFiles();
    spyOn(VideoDecoder, 'isConfigSupported').mockImplementation(async ({ codec }) => ({
      supported: !/^h[ev]/.test(codec),
    }));
    const lasting = new AbortController().signal;
    const ledger = openLedger([lasting]);
    onTestFinished(ledger.close);
    const canvases = [0, 1, 2].map(() => mount(createCanvas(16, 16)));
    const { context, errors } = setUp(which === 'a private' ? {} : { canvas: canvases[0] });
    const { gl } = context.gpu.device;
    const glErrors = recordGlErrors(context);
    const { track, send } = scriptedTrack();

    const next = random(SEED + which.length);
    const pick = (list) => list[Math.floor(next() * list.length)];
    const signal = () => (next() < 0.8 ? lasting : AbortSignal.timeout(pick([0, 5, 20])));
    const options = () => ({ context, signal: signal() });
    const makers = [
      () => new FrameSource({ context }),
      () => new FrameSource({ context, videoFrames: 'whole' }),
      () => Picture.load(noise(12, 8), { ...options(), previewSize: pick([4, undefined]) }),
      () => Picture.load(new Blob([pick([SVG, '<svg'])], { type: 'image/svg+xml' }), options()),
      () => Movie.open(files.h264, { ...options(), videoFrames: pick(['planes', 'whole']) }),
      () => Movie.open(pick([files.h264, files.h264.slice(0, 900)]), { ...options(), decoder: 'element' }),
      () => Movie.open(files.h265, { ...options(), decoder: 'wasm' }),
      () => AlphaVideo.open(files.gift, { ...options(), slots: { slot: noise(4, 4) } }),
      () => new H265Source({ context }),
      () => Camera.from(track, { context }),
      () => new Scene({ context, width: 16, height: 16 }),
      () => new MaskSync({ context }),
      () => new FrameHistory({ context }),
      ...[sepia, normalBlend, gaussianBlur, lowPass, crop, broken, () => buffer({ bufferSize: 3 })],
      ...canvases.slice(0, 2).map((canvas) => () => new Display(canvas)),
      () => new FrameSink(),
      () => new StreamSink(),
      () => new MovieWriter({ size: [16, 16] }),
      () => new GiftPlayer(canvases[2], { context, maxQueue: 2 }),
    ];
    const targets = [recorder(), recorder({ skipsFrames: true }), { receive: () => JSON.parse('{') }];

    /** One thing from each maker, or none while it opens. */
    const things = [];
    let isOver = false;
    const renew = async (index) => {
      things[index]?.dispose();
      things[index] = undefined;
      const made = await makers[index]();
      if (isOver) return made.dispose();
      things[index]?.dispose();
      things[index] = made;
    };
    const able = (method) => things.filter((thing) => thing?.[method] && !(thing instanceof GiftPlayer));
    const some = (method) => pick(able(method));
    const one = (kind) => pick(things.filter((thing) => thing instanceof kind));
    const anyNode = () => some('pipe');
    const source = () => pick(things.slice(0, 11).filter(Boolean)) ?? anyNode();
    const pushFrame = () => {
      const init = { format: 'I420', codedWidth: 8, codedHeight: 8, timestamp: pick([1, 2, 3]) };
      const frame = new VideoFrame(new Uint8Array(96), init);
      try {
        one(FrameSource)?.push(frame);
      } finally {
        frame.close();
      }
    };
    const actions = {
      connect: [12, () => anyNode().pipe(anyNode(), pick([undefined, 0, 1]))],
      feed: [14, () => source().pipe(pick(things.slice(11, -1).filter(Boolean)))],
      target: [2, () => anyNode().pipe(pick(targets))],
      disconnect: [8, () => anyNode().removeTarget(pick([anyNode(), ...targets]))],
      layer: [2, () => one(Scene)?.add(anyNode(), { opacity: 0.5, blendMode: pick(['normal', 'hue']) })],
      set: [
        5,
        () => some('definition')?.set({ outputSize: pick([undefined, [5, 3]]), bypass: next() < 0.2 }),
      ],
      push: [10, () => one(FrameSource)?.push(noise(pick([8, 8, 6]), 8))],
      pushFrame: [6, pushFrame],
      pushPacket: [1, () => one(H265Source)?.push(files.stream)],
      film: [4, () => send(noise(8, 8), performance.now() * 1e3)],
      capture: [6, () => pick([capture, captureFrame, captureBlob])(anyNode(), { signal: signal() })],
      prepare: [1, () => context.prepare(anyNode(), { signal: signal() })],
      seek: [2, () => some('seek')?.seek(next(), { signal: signal() })],
      play: [2, () => some('seek')?.[pick(['play', 'pause'])]()],
      write: [2, () => one(MovieWriter)?.[pick(['start', 'addFrame', 'addFrame', 'finish'])]()],
      gift: [2, () => one(GiftPlayer)?.play(pick([files.gift, files.h264]), { signal: signal() })],
      render: [5, () => context.render()],
      wait: [10, () => {}],
      dispose: [6, () => renew(Math.floor(next() * makers.length))],
      lose: [0.4, () => gl.isContextLost() || loseGl(gl)],
    };
    const names = Object.entries(actions).flatMap(([name, [weight]]) => Array(weight * 5).fill(name));

    const pending = new Map();
    const succeeded = new Set();
    const foreign = [];
    const attempt = (name, action) => {
      const done = (async () => action())()
        .then(
          () => succeeded.add(name),
          (error) => error instanceof FramepipeError || foreign.push(`${name}: ${error.stack}`),
        )
        .finally(() => pending.delete(done));
      pending.set(done, name);
      return done;
    };
    await Promise.all(makers.map((_, index) => attempt('open', () => renew(index))));
    for (let step = 0; step < STEPS; step++) {
      const name = pick(names);
      void attempt(name, actions[name][1]);
      if (name === 'wait') await nextTask(5);
    }

    isOver = true;
    for (const thing of things) thing?.dispose();
    const patiently = { timeout: 30_000 };
    await expect.poll(() => [...pending.values()], patiently).toEqual([]);
    await until(() => context.gpu.device.alive);
    context.trim();
    const left = (allowed) =>
      Object.entries(ledger.outstanding(true)).filter(([name]) => !allowed?.test(name));
    await expect.poll(() => left(REUSED), patiently).toEqual([]);
    expect(context.stats).toMatchObject({ references: 0, textures: 0 });
    expect(glErrors()).toEqual([]);
    context.dispose();
    expect(left()).toEqual([]);

    expect([...ledger.kinds]).toEqual(expect.arrayContaining(EXERCISED));
    expect(foreign).toEqual([]);
    expect([...succeeded].sort()).toEqual(['open', ...Object.keys(actions)].sort());
    const unexpected = errors.splice(0).filter(({ message }) => !/broken|JSON/.test(message));
    expect(new Set(unexpected.map(String))).toEqual(new Set());
  },
);

test.for(['native', 'element'])(
  `case 23: ${GIFTS} gifts by the %s decoder hold no more than a few do`,
  { timeout: 60_000 + 5000 * GIFTS },
  async (decoder) => {
    const file = await giftMaker(ffmpeg).slotted({}, { rate: 120 });
    const ledger = openLedger();
    onTestFinished(ledger.close);
    const loads = spyOn(HTMLMediaElement.prototype, 'load');
    const { context } = setUp();
    const player = new GiftPlayer(createCanvas(16, 16), { context, loadTimeout: 60, stallTimeout: 60 });
    const options = { decoder, slots: { slot: noise(4, 4) } };
    const held = async (gifts) => {
      for (let gift = 0; gift < gifts; gift++)
        expect((await player.play(file, options)).outcome).toBe('played');
      context.trim();
      await until(() => !Object.keys(ledger.outstanding()).some((kind) => /^Video|timer/.test(kind)));
      return ledger.outstanding();
    };
    const few = await held(3);
    expect(await held(GIFTS - 3)).toEqual(few);
    expect(few).not.toHaveProperty('object URL');
    expect(new Set(loads.mock.contexts).size).toBeLessThanOrEqual(2);
    player.dispose();
  },
);
