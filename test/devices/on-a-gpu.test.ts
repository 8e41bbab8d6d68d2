// What stays on the GPU, and what has to leave it. These run under each profile that has one.
import {
  Camera,
  capture,
  Display,
  FrameSource,
  Movie,
  MovieWriter,
  StreamSink,
  VideoSource,
} from 'framepipe';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { flat, letterF, paint, pixelAt, turnClockwise } from '../support/images.js';
import { numbered, numberOf, upTo } from '../support/numbered.js';
import { createCanvas, encodeMovie, ffmpeg, pixelsOf, setUp } from '../support/page.js';
import { spyOn } from '../support/stubs.js';
import { until } from '../support/waiting.js';

const device = inject('device');
const hasWebCodecs = 'VideoFrame' in globalThis;
const GREEN = [60, 200, 60];

/** The readbacks that `work` causes. */
async function readbacksIn(work) {
  const before = globalThis.readbacks.length;
  await work();
  return globalThis.readbacks.slice(before);
}

const coded = (matrix, range = 'tv') => ['-vf', `scale=out_color_matrix=${matrix}:out_range=${range}`];
const tagged = (matrix, range = 'tv') => [
  ...coded(matrix, range),
  ...['-colorspace', matrix, '-color_range', range, '-color_primaries', 'bt709', '-color_trc', 'bt709'],
];
const clipOf = (image, options, file, count = 7) => encodeMovie(Array(count).fill(image), { options, file });

async function sourceFor(bytes) {
  // Chromium holds a lazily loaded first frame back until it is asked for by a callback, which one profile takes away.
  const video = Object.assign(document.createElement('video'), { muted: true, preload: 'auto' });
  video.src = URL.createObjectURL(new Blob([bytes]));
  const source = new VideoSource(video, { context: setUp().context });
  await until(async () => source.width && pixelAt(await capture(source), 0, 0)[3]);
  return source;
}

describe('going in', () => {
  const VP9 = ['-c:v', 'libvpx-vp9', '-crf', '2', '-b:v', '0'];
  const AV1 = ['-c:v', 'libaom-av1', '-cpu-used', '8', '-crf', '2'];

  test.for([
    ['BT.709 H.264', tagged('bt709')],
    ['full-range BT.709 H.264', tagged('bt709', 'pc')],
    ['BT.601 H.264', tagged('smpte170m'), undefined, 'apple'],
    ['untagged H.264', coded('bt601'), undefined, 'apple'],
    ['untagged VP9', [...coded('bt601'), ...VP9], 'out.webm'],
    ['full-range VP9', [...tagged('bt709', 'pc'), ...VP9], 'out.webm'],
    ['BT.601 AV1', [...tagged('smpte170m'), ...AV1]],
  ])('%s has the right colour, and is read back only if it has to be', async ([, options, file, readOn]) => {
    const movie = await Movie.open(await clipOf(flat(64, 64, GREEN), options, file), {
      context: setUp().context,
    });
    const readbacks = await readbacksIn(async () => {
      for await (const { index } of movie.frames()) if (index === 5) break;
    });
    expect(readbacks.filter((name) => name !== 'copyTo')).toEqual([]);
    expect(readbacks.length > 0).toBe(device === readOn);
    expect(maxDifference(await capture(movie), GREEN)).toBeLessThanOrEqual(hasWebCodecs ? 4 : 12);
  });

  test('a VideoSource uploads its element, turned or not', async () => {
    const letter = letterF(16);
    const clip = await clipOf(letter, ['-crf', '4']);
    const turned = await ffmpeg(
      [['-i', 'pipe:', '-c', 'copy', '-metadata:s:v', 'rotate=270', 'out.mp4']],
      clip,
    );
    for (const [file, expected] of [
      [clip, letter],
      [turned, turnClockwise(letter)],
    ]) {
      const source = await sourceFor(file);
      const { video } = source;
      const ended = new Promise((resolve) => video.addEventListener('ended', resolve));
      // It may be looked at once more, by one readback of each way.
      expect((await readbacksIn(() => Promise.all([video.play(), ended]))).length).toBeLessThanOrEqual(2);
      const shown = await capture(source);
      const middles = (image) =>
        paint(image.width / 16, image.height / 16, (x, y) => pixelAt(image, 16 * x + 8, 16 * y + 8));
      expect(maxDifference(middles(shown), middles(expected))).toBeLessThanOrEqual(6);
    }
  });

  test('an element that the browser uploads upside down goes through a canvas', async () => {
    const { texImage2D } = WebGL2RenderingContext.prototype;
    spyOn(WebGL2RenderingContext.prototype, 'texImage2D').mockImplementation(function (...args) {
      this.pixelStorei(this.UNPACK_FLIP_Y_WEBGL, args.at(-1) instanceof HTMLVideoElement);
      texImage2D.apply(this, args);
      this.pixelStorei(this.UNPACK_FLIP_Y_WEBGL, false);
    });
    const halves = paint(64, 64, (_, y) => (y < 32 ? [255, 255, 255] : [0, 0, 0]));
    const source = await sourceFor(await clipOf(halves, []));
    expect(pixelAt(await capture(source), 32, 8)[0]).toBeGreaterThan(250);
  });

  test('a camera is read back for its first look alone', async () => {
    const camera = await Camera.open({ context: setUp().context, size: [320, 240] });
    let frames = 0;
    camera.on('frame', () => frames++);
    // A look is one readback of the frame and one of its upload. The next comes at the 8th frame, if need be.
    expect((await readbacksIn(() => until(() => frames >= 20))).length).toBeLessThanOrEqual(2);
    const [red, green] = pixelAt(await capture(camera), 2, 236);
    expect(green - red).toBeGreaterThan(80);
  });

  describe.runIf(hasWebCodecs)('a pushed frame', () => {
    const BT601 = { matrix: 'smpte170m', primaries: 'bt709', transfer: 'bt709', fullRange: false };
    const GREEN_IN_BT601 = [138, 87, 76];

    async function pushFrames(source, count, [luma, u, v], options) {
      const data = new Uint8Array(96).fill(v).fill(u, 0, 80).fill(luma, 0, 64);
      for (const timestamp of upTo(count)) {
        const frame = new VideoFrame(data, {
          format: 'I420',
          codedWidth: 8,
          codedHeight: 8,
          timestamp,
          colorSpace: BT601,
        });
        source.push(frame, options);
        frame.close();
        await capture(source);
      }
    }
    const copiesIn = async (work) => (await readbacksIn(work)).filter((name) => name === 'copyTo').length;

    test('goes whole after one look, unless it is to be read by other tags or as planes', async () => {
      const { context } = setUp();
      const source = new FrameSource({ context });
      expect(await copiesIn(() => pushFrames(source, 10, GREEN_IN_BT601))).toBe(1);
      expect(maxDifference(await capture(source), GREEN)).toBeLessThanOrEqual(2);
      const colorSpace = { matrix: 'bt709' };
      expect(await copiesIn(() => pushFrames(source, 10, [154, 80, 72], { colorSpace }))).toBe(10);
      expect(maxDifference(await capture(source), GREEN)).toBeLessThanOrEqual(2);
      const exact = new FrameSource({ context, videoFrames: 'planes' });
      expect(await copiesIn(() => pushFrames(exact, 10, GREEN_IN_BT601))).toBe(10);
    });

    test('that the browser does not convert by its tags is found out, though the stream opens black', async () => {
      const { texImage2D } = WebGL2RenderingContext.prototype;
      const source = new FrameSource({ context: setUp().context });
      await pushFrames(source, 8, [16, 128, 128]);
      // What BT.709 makes of the same samples.
      const misread = new ImageData(flat(8, 8, [49, 178, 55]).data, 8);
      spyOn(WebGL2RenderingContext.prototype, 'texImage2D').mockImplementation(function (...args) {
        texImage2D.apply(this, args.at(-1) instanceof VideoFrame ? [...args.slice(0, -1), misread] : args);
      });
      await pushFrames(source, 3, GREEN_IN_BT601);
      expect(maxDifference(await capture(source), GREEN)).toBeLessThanOrEqual(2);
    });
  });
});

describe('going out', () => {
  /** ffmpeg goes by the bitstream's tags before the container's. */
  async function firstPixelOf(blob) {
    const toRgb = ['-vf', 'scale=flags=accurate_rnd+full_chroma_int', '-f', 'rawvideo', '-pix_fmt', 'rgba'];
    const bytes = await ffmpeg([['-i', 'pipe:', ...toRgb, 'out.rgba']], await blob.arrayBuffer());
    return { width: 1, height: 1, data: bytes.subarray(0, 4) };
  }

  async function write(color, options, canvas) {
    const source = setUp({ canvas }).feed(flat(64, 64, color));
    if (canvas) source.pipe(new Display(canvas));
    const writer = source.pipe(new MovieWriter({ bitrate: 2e6, ...options }));
    await writer.addFrame();
    const readbacks = await readbacksIn(async () => {
      for (let frame = 0; frame < 5; frame++) await writer.addFrame();
    });
    return { readbacks, shown: canvas && pixelsOf(canvas), pixel: await firstPixelOf(await writer.finish()) };
  }

  describe.runIf(hasWebCodecs)('a writer', () => {
    test.for(['mp4', 'webm'])('reads nothing back, and its %s has the right colour', async (container) => {
      const { readbacks, pixel } = await write(GREEN, { container });
      expect(readbacks).toEqual([]);
      expect(maxDifference(pixel, GREEN)).toBeLessThanOrEqual(3);
    });

    test("flattens alpha over black, and leaves the context's own canvas as it was", async () => {
      const canvas = createCanvas(20, 20);
      const { readbacks, pixel, shown } = await write([200, 60, 40, 128], {}, canvas);
      expect(readbacks).toEqual([]);
      expect(maxDifference(pixel, [100, 30, 20])).toBeLessThanOrEqual(3);
      expect([shown.width, maxDifference(shown, [200, 60, 40, 128]) <= 2]).toEqual([20, true]);
    });

    test.for([[GREEN], [[16, 16, 16]], [[235, 235, 235]]])(
      'that is asked for a matrix other than its own is given planes: %j',
      async ([color]) => {
        const { readbacks, pixel } = await write(color, { matrix: 'smpte170m' });
        expect(readbacks).toEqual(Array(5).fill('readPixels'));
        expect(maxDifference(pixel, color)).toBeLessThanOrEqual(3);
      },
    );

    test('whose encoder names one matrix and uses another is given planes', async () => {
      const Encoder = VideoEncoder;
      const misreport = (meta) =>
        meta.decoderConfig && Object.assign(meta.decoderConfig.colorSpace, { matrix: 'smpte170m' });
      spyOn(globalThis, 'VideoEncoder').mockImplementation(function ({ output, error }) {
        return new Encoder({ error, output: (chunk, meta) => (misreport(meta), output(chunk, meta)) });
      });
      Object.assign(VideoEncoder, { isConfigSupported: Encoder.isConfigSupported });
      const { readbacks, pixel } = await write(GREEN, { container: 'webm', size: [32, 32] });
      expect(readbacks).toEqual(Array(5).fill('readPixels'));
      expect(maxDifference(pixel, GREEN)).toBeLessThanOrEqual(3);
    });
  });

  test('a stream reads nothing back, and has the right colour', async () => {
    const source = setUp().feed();
    const sink = source.pipe(new StreamSink());
    const received = Camera.from(sink.track, { context: setUp().context });
    let image = flat(64, 64, GREEN);
    const timer = setInterval(() => source.push(image), 30);
    onTestFinished(() => clearInterval(timer));
    // A captured canvas may first send what it held before any picture.
    await until(() => received.width === 64);
    expect(maxDifference(await capture(received), GREEN)).toBeLessThanOrEqual(3);
    image = numbered(5);
    await until(async () => numberOf(await capture(received)) === 5);
    let frames = 0;
    received.on('frame', () => frames++);
    // The camera that receives it may look at one frame more.
    expect((await readbacksIn(() => until(() => frames >= 20))).length).toBeLessThanOrEqual(2);
  });
});
