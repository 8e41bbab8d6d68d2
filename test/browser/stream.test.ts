import {
  Camera,
  capture,
  captureFrame,
  defineFilter,
  Display,
  FrameSink,
  MaskSync,
  MovieWriter,
  Scene,
  StreamSink,
} from 'framepipe';
import { mask } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { chain, expectError, identity } from '../support/graph.js';
import { flat, letterF, levelsOf, mirror, paint, pixelAt, turnClockwise } from '../support/images.js';
import {
  collect,
  decodeFrames,
  hasFrameStreams,
  loopback,
  NO_FRAME_STREAMS,
  scriptedTrack,
  untilSent,
} from '../support/live.js';
import { numbered, numberOf, upTo } from '../support/numbered.js';
import { createCanvas, pixelsOf, setUp } from '../support/page.js';
import { without } from '../support/stubs.js';
import { event, nextTask, until } from '../support/waiting.js';

const broken = defineFilter({ name: 'broken', glsl: 'return nonsense;' });
const toRed = defineFilter({ name: 'toRed', glsl: 'return vec3(max(image.r, image.g), 0.0, 0.0);' });

describe('StreamSink', () => {
  test.for(['a private canvas', "the page's canvas"])(
    'sends every frame with its timestamp, from %s',
    async (kind, { skip }) => {
      skip(!hasFrameStreams, NO_FRAME_STREAMS);
      const canvas = kind === 'a private canvas' ? undefined : createCanvas(20, 20);
      const source = setUp({ canvas }).feed();
      if (canvas) source.pipe(new Display(canvas));
      const frames = collect(source.pipe(identity()).pipe(new StreamSink()).track);
      for (const index of upTo(20)) source.push(numbered(index), { timestamp: 1e6 + index * 33_333 });
      await until(() => frames.length === 20);
      expect(frames.map((frame) => [numberOf(frame), frame.timestamp])).toEqual(
        upTo(20).map((index) => [index, 1e6 + index * 33_333]),
      );
    },
  );

  test.for(['a track generator', 'a canvas'])(
    'one track follows a turn, and is not mirrored with the preview: %s',
    async (route, { skip }) => {
      skip(route !== 'a canvas' && !hasFrameStreams, NO_FRAME_STREAMS);
      if (route === 'a canvas') without('MediaStreamTrackGenerator');
      // Grey, because the browser may subsample a track's colour.
      const image = numbered(0b1101, 64, 32);
      const source = setUp().feed(image);
      const preview = source.pipe(new Display(createCanvas(64, 32), { mirror: true }));
      const sink = source.pipe(new StreamSink());
      const frames = collect(sink.track);
      const shows = (sent) => () =>
        frames.at(-1)?.width === sent.width && maxDifference(frames.at(-1), sent) <= 3;
      await untilSent(sink, shows(image));
      expect(maxDifference(pixelsOf(preview.canvas), mirror(image))).toBe(0);
      source.push(turnClockwise(image));
      await untilSent(sink, shows(turnClockwise(image)));
      sink.dispose();
      expect([sink.stream.getTracks(), sink.track.readyState]).toEqual([[sink.track], 'ended']);
    },
  );

  test('colours reach the track as they are, at an odd size too', async () => {
    const image = flat(33, 17, [200, 60, 40]);
    const sink = setUp().feed(image).pipe(new StreamSink());
    const frames = collect(sink.track);
    await untilSent(sink, () => frames.length);
    expect(maxDifference(frames.at(-1), image)).toBeLessThanOrEqual(2);
  });

  test('flattens alpha, and sends a still again, later, when invalidated', async () => {
    const source = setUp().feed(flat(16, 16, [255, 255, 255, 64]), { timestamp: 5 });
    const sink = source.pipe(new StreamSink({ size: [32, 16], background: [0.2, 0.2, 0.2] }));
    const frames = collect(sink.track);
    await untilSent(sink, () => frames.length);
    sink.invalidate();
    await untilSent(sink, () => frames.length > 1);
    expect(
      maxDifference(
        frames[1],
        paint(32, 16, (x) => Array(3).fill(x >= 8 && x < 24 ? 102 : 51)),
      ),
    ).toBeLessThanOrEqual(1);
    expect(frames[1].timestamp).toBeGreaterThan(frames[0].timestamp);
  });

  test('a filtered camera crosses a loopback call, through a switch of cameras', async ({ skip }) => {
    skip(!globalThis.RTCPeerConnection, 'There is no RTCPeerConnection.');
    const camera = await Camera.open({ context: setUp().context, size: [160, 120] });
    const sink = camera.pipe(toRed()).pipe(new StreamSink());
    const frames = collect(await loopback(sink.track));
    await until(() => frames.length > 10);
    const [red, green] = pixelAt(frames[10], 159, 119);
    expect([red > 100, green < 20]).toEqual([true, true]);
    const other = scriptedTrack();
    const feeder = setInterval(() => other.send(flat(160, 120, [0, 60, 0]), performance.now() * 1e3), 30);
    await camera.switchTo(other.track);
    await until(() => maxDifference(frames.at(-1), [60, 0, 0]) < 10).finally(() => clearInterval(feeder));
  });
});

describe('the room never gets out', () => {
  const room = flat(64, 64, [0, 255, 0]);

  /** A green room as a camera, and every kind of sink. What feeds `exit` must take all the green out. */
  async function rig() {
    const setting = setUp();
    const { track, show } = scriptedTrack();
    const camera = Camera.from(track, { context: setting.context });
    const exit = camera.pipe(toRed()).pipe(identity());
    const streamed = collect(exit.pipe(new StreamSink()).track);
    const raw = [];
    const sink = exit.pipe(new FrameSink()).on('frame', (frame) => raw.push(frame));
    const writer = exit.pipe(new MovieWriter());
    await writer.start();
    let timestamp = 0;
    async function film(count) {
      for (let left = count; left--;) {
        await show(camera, room, (timestamp += 33_333));
        setting.context.render();
        await Promise.all([sink.flush(), nextTask(hasFrameStreams ? 5 : 40)]);
        // A frame that is still being read back would go with a lost context.
        if (hasFrameStreams) await until(() => streamed.length >= raw.length);
      }
    }
    while (!hasFrameStreams && !streamed.length) await film(1);
    return {
      ...{ ...setting, camera, exit, film },
      async expectOnly(count) {
        if (hasFrameStreams) await until(() => streamed.length >= count);
        const recorded = await decodeFrames(await writer.finish(), [64, 64]);
        expect([raw.length >= count, recorded.length > 0]).toEqual([true, true]);
        if (hasFrameStreams) expect([streamed.length, raw.length]).toEqual([count, count]);
        expect(
          Math.max(...[...streamed, ...raw, ...recorded].flatMap((frame) => levelsOf(frame, 1))),
        ).toBeLessThan(30);
      },
    };
  }

  test('when a filter fails or is disposed', async () => {
    const { camera, exit, errors, film, expectOnly } = await rig();
    await film(3);
    const failing = camera.pipe(broken()).addTarget(exit);
    await film(3);
    failing.dispose();
    await film(3);
    camera.pipe(toRed()).pipe(exit);
    await film(3);
    // Mending the graph draws the frame in it once more.
    await expectOnly(7);
    expect(new Set(errors.splice(0).map(({ code }) => code))).toEqual(new Set(['SHADER_FAILED']));
  });

  test('when the layer of a scene that covers it fails', async () => {
    const { context, camera, exit, errors, film, expectOnly } = await rig();
    await film(3);
    const scene = new Scene({ context, width: 64, height: 64 });
    scene.add(camera);
    scene.add(camera.pipe(broken()));
    scene.pipe(exit);
    await film(3);
    await expectError(() => exit.pipe(new MovieWriter()).addFrame(), 'SHADER_FAILED', /broken/);
    await expectOnly(3);
    expect(errors.splice(0)).not.toEqual([]);
  });

  test('when the context is lost', async () => {
    const { context, film, expectOnly } = await rig();
    const loser = context.gl.getExtension('WEBGL_lose_context');
    await film(3);
    await Promise.all([event(context, 'lost'), loser.loseContext()]);
    await film(3);
    await Promise.all([event(context, 'restored'), loser.restoreContext()]);
    await film(3);
    // The frame that the camera holds is drawn when the context returns.
    await expectOnly(7);
  });

  test("when a model's masks stop, and the context is then lost", async () => {
    const { context, camera, exit, feed, film, expectOnly } = await rig();
    const loser = context.gl.getExtension('WEBGL_lose_context');
    const [sync, masks, cut] = [new MaskSync({ context }), feed(), mask()];
    camera.pipe(sync, 0);
    masks.pipe(sync, 1);
    sync.image.pipe(cut, 0).pipe(exit);
    sync.mask.pipe(cut, 1);
    const model = ({ timestamp }) => masks.push(flat(8, 8, [0, 0, 0]), { timestamp });
    await film(2);
    camera.on('frame', model);
    await film(3);
    camera.off('frame', model);
    await film(20);
    await Promise.all([event(context, 'lost'), loser.loseContext()]);
    await nextTask();
    await Promise.all([event(context, 'restored'), loser.restoreContext()]);
    await film(3);
    camera.on('frame', model);
    await film(2);
    await expectOnly(5);
  });
});

test('a FrameSink hands a burst over in order, without blocking', async () => {
  const source = setUp().feed();
  const seen = [];
  const sink = source.pipe(new FrameSink({ format: 'I420' })).on('frame', (frame) => {
    const picture = new VideoFrame(frame.data, frame);
    seen.push([picture.timestamp, numberOf(pixelsOf(Object.assign(picture, { width: 64, height: 64 })))]);
    picture.close();
  });
  for (const index of upTo(20)) source.push(numbered(index), { timestamp: index });
  expect(seen).toEqual([]);
  await sink.flush();
  expect(seen).toEqual(upTo(20).map((index) => [index, index]));
});

test.for([0, 1, 2, 3, 4])(
  'case 16: a camera is upright through %i filters, to every moving sink',
  async (count) => {
    const F = letterF(8);
    const { context, feed } = setUp({ fuse: false });
    const { track, sendUntil } = scriptedTrack();
    const camera = Camera.from(track, { context });
    const end = chain(camera, ...Array.from({ length: count }, () => identity()));
    const sink = end.pipe(new StreamSink());
    const streamed = collect(sink.track);
    const raw = await sendUntil(event(end.pipe(new FrameSink()), 'frame'), F, 0);
    const yuv = await captureFrame(end, { format: 'NV12' });
    const writer = end.pipe(new MovieWriter());
    await writer.addFrame();
    const [written] = await decodeFrames(await writer.finish(), [F.width, F.height]);
    await untilSent(sink, () => streamed.length);
    // Any flip or turn scores under 10 dB.
    for (const result of [{ ...F, data: raw.data }, await capture(feed(yuv.data, yuv)), written, streamed[0]])
      expect(psnr(result, F)).toBeGreaterThan(20);
  },
);
