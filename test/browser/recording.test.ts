import { Camera, capture, defineFilter, Movie, MovieWriter } from 'framepipe';
import { ALL_FORMATS, BlobSource, Input } from 'mediabunny';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { rgbaInput } from '../support/ffmpeg-args.js';
import { expectError } from '../support/graph.js';
import { flat, pixelAt } from '../support/images.js';
import {
  decodeFrames,
  decodeSound,
  hasFrameStreams,
  hasGreenGround,
  NO_FRAME_STREAMS,
} from '../support/live.js';
import { numbered, numberOf, onsetsOf, upTo } from '../support/numbered.js';
import { ffmpeg, mount, setUp } from '../support/page.js';
import { manualClock, spyOn, without } from '../support/stubs.js';
import { event, nextTask, until } from '../support/waiting.js';

const SIZE = [64, 64];
const numbersIn = async (blob) => (await decodeFrames(blob, SIZE)).map((frame) => numberOf(frame));
const inspect = (blob) => new Input({ source: new BlobSource(blob), formats: ALL_FORMATS });

test('a tiny movie starts as well at the default quality as at a lavish bitrate', async () => {
  const size = [128, 36];
  const source = setUp().feed(flat(...size, [200, 60, 40]));
  async function firstFrameError(options) {
    const writer = source.pipe(new MovieWriter(options));
    for (let frame = 0; frame < 5; frame++) await writer.addFrame();
    const [first] = await decodeFrames(await writer.finish(), size);
    return maxDifference(first, [200, 60, 40]);
  }
  expect(await firstFrameError({})).toBeLessThanOrEqual((await firstFrameError({ bitrate: 2e6 })) + 1);
});

describe.for(['mp4', 'webm'])('%s', (container) => {
  test('300 frames in give 300 out, with their sound', async () => {
    const bars = new Blob(upTo(300).map((index) => numbered(index).data));
    const raw = rgbaInput(numbered(0));
    const beeps = ['-f', 'lavfi', '-i', "aevalsrc='0.5*sin(5000*t)*between(mod(t,3),1,1.1)':d=10:s=44100"];
    const file = await ffmpeg(
      [[...raw, ...beeps, '-pix_fmt', 'yuv420p', 'in.mp4']],
      await bars.arrayBuffer(),
    );
    const movie = await Movie.open(file, { context: setUp().context });
    const blob = await movie.pipe(new MovieWriter({ container })).transcode(movie);
    expect(await numbersIn(blob)).toEqual(upTo(300));
    expect(await (await inspect(blob).getPrimaryVideoTrack()).computeDuration()).toBeCloseTo(10, 2);
    expect(onsetsOf(await decodeSound(blob))).toEqual([1, 4, 7].map((time) => expect.closeTo(time, 1.6)));
  });

  test.for([{}, { matrix: 'smpte170m' }, { fullRange: true }])('is tagged truly: %j', async (options) => {
    const source = setUp().feed(flat(...SIZE, [200, 60, 40]));
    const writer = source.pipe(new MovieWriter({ container, bitrate: 2e6, ...options }));
    // WebKitGTK's VP9 encoder starts coarse, whatever the bitrate, so the last frame is the one judged.
    for (let frame = 0; frame < 30; frame++) await writer.addFrame();
    const blob = await writer.finish();
    const { matrix = 'bt709', fullRange = false } = options;
    const tags = { matrix, fullRange, primaries: matrix, transfer: matrix };
    expect(await (await inspect(blob).getPrimaryVideoTrack()).getColorSpace()).toEqual(tags);
    expect(maxDifference((await decodeFrames(blob, SIZE)).at(-1), [200, 60, 40])).toBeLessThanOrEqual(3);
    const movie = await Movie.open(blob, { context: source.context });
    await movie.seek(1);
    expect(maxDifference(await capture(movie), [200, 60, 40])).toBeLessThanOrEqual(3);
  });

  test('case 33: two takes of flashes and beeps make four seconds, in sync, that seek', async () => {
    const clock = manualClock();
    // Only a generated track can follow the test's clock. Without one, the picture alone is checked.
    const microphone = hasFrameStreams && new MediaStreamTrackGenerator({ kind: 'audio' });
    const air = microphone && microphone.writable.getWriter();
    const source = setUp().feed();
    const writer = source.pipe(new MovieWriter({ container, audio: microphone }));
    const isFlash = (step) => step % 25 >= 10 && step % 25 < 13;
    for (const step of upTo(125)) {
      source.push(flat(...SIZE, isFlash(step) ? [255, 255, 255] : [0, 0, 200]));
      if (step === 0) await writer.start();
      if (step === 50) writer.pause();
      if (step === 75) writer.resume();
      source.context.render();
      clock.seconds += 0.04;
      const data = Float32Array.from(
        { length: 1920 },
        (_, index) => isFlash(step) * 0.5 * Math.sin(index / 8),
      );
      const shape = { format: 'f32', sampleRate: 48000, numberOfChannels: 1, numberOfFrames: 1920 };
      const heard = air && !step && spyOn(AudioData.prototype, 'close');
      if (air) await air.write(new AudioData({ ...shape, data, timestamp: 77e6 + step * 40_000 }));
      // The writer sets the sound's clock by its promptest sample, so ours stands still until it has taken one.
      await (heard ? until(() => heard.mock.calls.length) : nextTask());
    }
    expect(writer.time).toBeCloseTo(4, 5);
    const blob = await writer.finish();

    const frames = await decodeFrames(blob, SIZE, 25);
    const looks = frames
      .map((frame) => pixelAt(frame, 9, 9))
      .map(([red, , blue]) => (red > 128 ? 'flash' : blue > 128 ? 'blue' : 'black'));
    expect(looks).toEqual(upTo(100).map((step) => (isFlash(step) ? 'flash' : 'blue')));
    if (air) {
      const onsets = onsetsOf(await decodeSound(blob));
      expect(onsets.map((time, index) => Math.abs(time - index - 0.4) < 0.04)).toEqual(Array(4).fill(true));
    }

    const video = mount(Object.assign(document.createElement('video'), { src: URL.createObjectURL(blob) }));
    await new Promise((resolve) => (video.onloadeddata = resolve));
    expect(Math.abs(video.duration - 4)).toBeLessThanOrEqual(0.04);
    await new Promise((resolve) => Object.assign(video, { currentTime: 3.45, onseeked: resolve }));
    expect(video.currentTime).toBeCloseTo(3.45, 2);
  });
});

test("VP9 is tagged truly when the encoder leaves its key frames' colour blank", async () => {
  const { copyTo } = EncodedVideoChunk.prototype;
  spyOn(EncodedVideoChunk.prototype, 'copyTo').mockImplementation(function (bytes) {
    copyTo.call(this, bytes);
    bytes[4] &= 0x0f;
  });
  const source = setUp().feed(flat(...SIZE, [200, 60, 40]));
  const writer = source.pipe(new MovieWriter({ container: 'webm', bitrate: 2e6 }));
  await writer.addFrame();
  expect(
    maxDifference((await decodeFrames(await writer.finish(), SIZE))[0], [200, 60, 40]),
  ).toBeLessThanOrEqual(3);
});

describe('live', () => {
  /** A recording in which `show` plays frames at 25 a second, by a clock of its own. */
  async function record(options) {
    const clock = manualClock();
    const setting = setUp();
    const source = setting.feed();
    const writer = source.pipe(new MovieWriter(options));
    await writer.start();
    const show = async (image) => {
      source.push(image);
      setting.context.render();
      clock.seconds += 0.04;
      await nextTask();
    };
    return { ...setting, clock, source, writer, show };
  }

  test.for(['a track processor', 'Web Audio'])(
    'the fake camera is recorded with its microphone, by %s',
    async (route, { skip }) => {
      skip(route !== 'Web Audio' && !hasFrameStreams, NO_FRAME_STREAMS);
      const camera = await Camera.open({ context: setUp().context, size: SIZE, audio: true });
      if (route === 'Web Audio') without('MediaStreamTrackProcessor');
      const writer = camera.pipe(new MovieWriter({ audio: camera.audioTrack }));
      await writer.start();
      await until(() => writer.time > 2.5);
      const blob = await writer.finish();
      const frames = await decodeFrames(blob, SIZE);
      const isLit = (frame) =>
        (hasGreenGround(camera) ? frame.data.at(-3) : maxDifference(frame, [0, 0, 0])) > 100;
      expect([frames.length > 2, frames.every(isLit)]).toEqual([true, true]);
      expect((await decodeSound(blob)).some((level) => Math.abs(level) > 0.001)).toBe(true);
    },
  );

  test('a microphone that has already ended costs the sound, and not the picture', async () => {
    const audio = await navigator.mediaDevices.getUserMedia({ audio: true });
    audio.getTracks()[0].stop();
    const { writer, show } = await record({ audio });
    for (const step of upTo(3)) await show(numbered(step));
    const frames = await decodeFrames(await writer.finish(), [64, 64]);
    expect(numberOf(frames.at(-1))).toBe(2);
  });

  test.for(['mp4', 'webm'])(
    'sound that changes its rate and channels, and has a gap, stays in step: %s',
    async (container, { skip }) => {
      skip(!hasFrameStreams, NO_FRAME_STREAMS);
      const audio = new MediaStreamTrackGenerator({ kind: 'audio' });
      const air = audio.writable.getWriter();
      const { writer, show } = await record({ container, audio });
      const shapes = [[48000, 1], [16000, 1], undefined, [44100, 2], [48000, 2]];
      for (const step of upTo(125)) {
        await show(numbered(step));
        const [sampleRate, numberOfChannels] = shapes[Math.floor(step / 25)] ?? [];
        if (!sampleRate) continue;
        const numberOfFrames = sampleRate / 25;
        const beep = (_, index) => (step % 25 === 10) * 0.5 * Math.sin((index * 5000) / sampleRate);
        const data = Float32Array.from({ length: numberOfFrames * numberOfChannels }, beep);
        const shape = { format: 'f32-planar', sampleRate, numberOfChannels, numberOfFrames };
        await air.write(new AudioData({ ...shape, data, timestamp: step * 40_000 }));
        await nextTask();
      }
      const onsets = onsetsOf(await decodeSound(await writer.finish()));
      expect(onsets).toEqual([0.4, 1.4, 3.4, 4.4].map((time) => expect.closeTo(time, 1.1)));
    },
  );

  test('case 36: with the filter swapped for each of 300 frames, each is wholly old or new', async () => {
    const { source, writer, show } = await record();
    const tint = (glsl) => defineFilter({ name: 'tint', glsl })();
    const looks = [tint('return vec3(image.g, 0.0, 0.0);'), tint('return vec3(0.0, 0.0, image.g);')];
    for (const index of upTo(300)) {
      source.pipe(looks[index % 2]).pipe(writer);
      await show(flat(...SIZE, [0, 255, 0]));
    }
    const frames = await decodeFrames(await writer.finish(), SIZE);
    const wrong = frames.filter(
      (frame, index) => maxDifference(frame, index % 2 ? [0, 0, 255] : [255, 0, 0]) > 40,
    );
    expect([frames.length, wrong.length]).toEqual([300, 0]);
  });

  test('a still is recorded for as long as the clock ran', async () => {
    const { writer, show, clock } = await record();
    await show(numbered(7));
    clock.seconds += 2.96;
    expect(await inspect(await writer.finish()).computeDuration()).toBeCloseTo(3, 3);
  });

  test('it goes on through a lost context, and can be finished while that is lost', async () => {
    const { context, writer, show } = await record();
    const loser = context.gl.getExtension('WEBGL_lose_context');
    const read = spyOn(WebGL2RenderingContext.prototype, 'getBufferSubData');
    for (const lap of [0, 1]) {
      for (const index of upTo(5)) await show(numbered(10 * lap + index));
      // The restored picture is read once too, and the next frame takes its place.
      await until(() => read.mock.calls.length >= 5 + 6 * lap);
      await Promise.all([event(context, 'lost'), loser.loseContext()]);
      await show(numbered(99));
      if (!lap) await Promise.all([event(context, 'restored'), loser.restoreContext()]);
    }
    expect(await numbersIn(await writer.finish())).toEqual([0, 1, 2, 3, 4, 10, 11, 12, 13, 14]);
  });

  test.for(['live', 'frame by frame'])(
    'after its encoder fails, a movie keeps what came before: %s',
    async (mode) => {
      // The first movie of a page also probes the encoder.
      await setUp().feed(numbered(0)).pipe(new MovieWriter()).addFrame();
      const { encode, flush } = VideoEncoder.prototype;
      let calls = 0;
      let flushed;
      spyOn(VideoEncoder.prototype, 'encode').mockImplementation(function (...args) {
        if (calls++ < 10) encode.apply(this, args);
        else throw new DOMException('The hardware went away', 'EncodingError');
        if (calls === 10) flushed = flush.call(this);
      });
      spyOn(VideoEncoder.prototype, 'flush').mockImplementation(async () => {
        await flushed;
        throw new DOMException('The encoder is closed', 'InvalidStateError');
      });
      let writer;
      if (mode === 'live') {
        const live = await record();
        const failed = event((writer = live.writer), 'error');
        for (const index of upTo(20)) await live.show(numbered(index));
        expect([(await failed).code, writer.state]).toEqual(['ENCODE_FAILED', 'paused']);
      } else {
        const source = setUp().feed();
        writer = source.pipe(new MovieWriter());
        const write = async () => {
          for (const index of upTo(20)) await (source.push(numbered(index)), writer.addFrame());
        };
        await expectError(write, 'ENCODE_FAILED', /hardware went away/);
      }
      expect(await numbersIn(await writer.finish())).toEqual(upTo(10));
    },
  );
});

test("a movie is streamed to a file of the browser's own, which an abandoned one leaves as it was", async ({
  skip,
}) => {
  skip(!navigator.storage?.getDirectory, 'There is no origin-private file system.');
  const handle = await (await navigator.storage.getDirectory()).getFileHandle('out.webm', { create: true });
  const source = setUp().feed();
  const writer = source.pipe(new MovieWriter({ to: await handle.createWritable(), container: 'webm' }));
  for (const index of upTo(30)) await (source.push(numbered(index)), writer.addFrame());
  await writer.finish();
  const file = await handle.getFile();
  expect([await numbersIn(file), await inspect(file).getDurationFromMetadata()]).toEqual([upTo(30), 1]);

  const to = await handle.createWritable();
  const abort = spyOn(WritableStreamDefaultWriter.prototype, 'abort');
  const abandoned = source.pipe(new MovieWriter({ to, container: 'webm' }));
  for (let frame = 0; frame < 30; frame++) await abandoned.addFrame();
  abandoned.dispose();
  await until(() => abort.mock.settledResults[0]?.type === 'fulfilled');
  expect(await numbersIn(await handle.getFile())).toEqual(upTo(30));
});

test('what a browser cannot do is named', async () => {
  const source = setUp().feed(numbered(0));
  const write = (options) => () => source.pipe(new MovieWriter(options)).addFrame();
  await expectError(write({ to: 'out.mp4' }), 'UNSUPPORTED', /Blob/);
  await expectError(write({ audio: new MediaStream() }), 'INVALID_ARGUMENT', /start\(\)/);
  without('VideoEncoder');
  const writer = source.pipe(new MovieWriter({ size: [66, 66] }));
  await expectError(() => writer.start(), 'UNSUPPORTED', /secure page/);
  expect(writer.state).toBe('idle');
});

test('a tiny clip, which Chromium writes as H.264 level 1b, opens again', async () => {
  const { context, feed } = setUp();
  const source = feed(flat(192, 64, [200, 60, 40]));
  const writer = source.pipe(new MovieWriter({ codec: 'h264', frameRate: 10, bitrate: 140_000 }));
  for (let frame = 0; frame < 3; frame++) await writer.addFrame();
  const blob = await writer.finish();

  const movie = await Movie.open(blob, { context, decoder: 'native' });
  expect(maxDifference(await capture(movie), [200, 60, 40])).toBeLessThanOrEqual(3);
});
