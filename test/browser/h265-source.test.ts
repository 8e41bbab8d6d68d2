import { capture, FrameSource, H265Source, Movie } from 'framepipe';
import { describe, expect, onTestFinished, test } from 'vitest';
import { toAnnexB } from '../../src/media/h265/nal-units.js';
import { annexB, numberedClip, numberOn, x265 } from '../support/clips.js';
import { maxDifference } from '../support/compare.js';
import { expectError, recorder } from '../support/graph.js';
import { alphaLayerMovie, split, withoutSlice } from '../support/h265.js';
import { pixelAt } from '../support/images.js';
import { ffmpeg, setUp } from '../support/page.js';
import { spyOn, stubGlobal } from '../support/stubs.js';
import { event } from '../support/waiting.js';

const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

/** Thirty numbered pictures, one a packet, with a key picture at every tenth. */
async function packetsOf(params = 'bframes=0', options = []) {
  const codec = x265(`keyint=10:min-keyint=10:crf=4:aud=1:repeat-headers=1:${params}`);
  const stream = await ffmpeg([numberedClip([...codec, ...options], 'out.hevc')]);
  const starts = range(0, stream.length).filter((at) => stream.subarray(at, at + 4).join() === '0,0,1,70');
  return starts.map((start, index) => stream.slice(start, starts[index + 1]));
}

function watch(options) {
  const { context, errors } = setUp();
  const source = new H265Source({ context, maxBacklog: Infinity, ...options });
  const target = source.pipe(recorder({ pixels: true }));
  // A capture that no test waits for would reject when the context goes.
  onTestFinished(() => target.frames.forEach((frame) => frame.catch(() => {})));
  const skips = [];
  source.on('skip', (reason) => skips.push(reason));
  async function numbers() {
    await source.flush();
    await capture(source);
    context.render();
    const frames = await Promise.all(target.frames.splice(0));
    return frames.map(({ data }) => Math.round((data[0] * 219) / 255 / 7));
  }
  return { source, target, skips, errors, numbers };
}

async function fixture(name) {
  return new Uint8Array(await (await fetch(`/test/fixtures/h265/${name}.265`)).arrayBuffer());
}

function watchWorkers() {
  const workers = [];
  stubGlobal(
    'Worker',
    class extends Worker {
      constructor(url, options) {
        super(url, options);
        workers.push(String(url));
      }
    },
  );
  return { ...watch({ decoder: 'wasm' }), workers };
}

describe('in WASM', () => {
  const withoutNative = () => {
    spyOn(VideoDecoder, 'isConfigSupported').mockResolvedValue({ supported: false });
  };

  test('bytes cut anywhere give every frame in order, B-frames included', async () => {
    withoutNative();
    const { source, numbers, skips } = watch();
    const stream = new Uint8Array(await new Blob(await packetsOf('bframes=3')).arrayBuffer());
    const reused = new Uint8Array(37);
    for (let at = 0; at < stream.length; at += 37) {
      const piece = stream.subarray(at, at + 37);
      reused.set(piece);
      source.push(reused.subarray(0, piece.length));
    }
    expect([await numbers(), skips]).toEqual([range(0, 30), []]);
  });

  test('whole pictures are shown at once, with their timestamps and tags', async () => {
    withoutNative();
    const { source, target } = watch({ wholePictures: true });
    const packets = await packetsOf('bframes=0:range=full', ['-vf', 'setsar=2']);
    for (const index of range(0, 3)) source.push(packets[index], { timestamp: 5e6 + index * 1e6 });
    await expect.poll(() => target.times, { timeout: 60_000 }).toEqual([5, 6, 7]);
    expect([source.width, source.height]).toEqual([64, 32]);
    expect(maxDifference(await capture(source), [30, 30, 30])).toBeLessThanOrEqual(1);
  });

  test('it joins mid-stream at the next key picture, leaving out what that one leads with', async () => {
    withoutNative();
    const { source, numbers } = watch();
    const packets = await packetsOf('bframes=3:b-adapt=0');
    source.push(packets[3].subarray(9));
    for (const packet of packets.slice(4)) source.push(packet);
    expect(await numbers()).toEqual(range(10, 30));
  });

  test.for([
    ['lost', () => new Uint8Array(0)],
    ['overwritten', (packet) => packet.fill(0x35, 13)],
  ])('after a packet is %s, it shows nothing wrong and recovers', async ([, spoil]) => {
    withoutNative();
    const { source, numbers, skips } = watch();
    const packets = await packetsOf();
    for (const packet of packets.with(14, spoil(packets[14]))) source.push(packet);
    expect([await numbers(), skips]).toEqual([[...range(0, 14), ...range(20, 30)], ['damaged']]);
  });

  test('when behind, it catches up at a key picture', async () => {
    withoutNative();
    const { source, numbers, skips } = watch({ maxBacklog: 12 });
    for (const packet of await packetsOf()) source.push(packet);
    expect([await numbers(), skips]).toEqual([range(20, 30), ['behind']]);
  });

  test.for([
    ['tiles-one-slice-each', 18],
    ['tiles-one-slice', 18],
    ['dependent-slices', 18],
    ['long-term', 4],
    ['intra-refresh-joined-late', 68],
  ])('%s gives every frame, as ffmpeg does', async ([name, count]) => {
    const { source, target, skips, workers } = watchWorkers();
    const stream = await fixture(name);
    source.push(stream);
    await source.flush();
    await capture(source);
    source.context.render();
    const frames = await Promise.all(target.frames.splice(0));
    expect([frames.length, skips]).toEqual([count, []]);
    expect(workers.some((url) => url.includes('libde265'))).toBe(!/each|refresh/.test(name));

    const planes = await ffmpeg(
      [['-f', 'hevc', '-i', '-', '-fps_mode', 'passthrough', '-f', 'rawvideo', 'out']],
      stream,
    );
    const reference = new FrameSource({ context: source.context });
    const size = planes.length / count;
    for (const index of [0, 1, count - 1]) {
      const init = { format: 'I420', codedWidth: source.width, codedHeight: source.height };
      reference.push(planes.subarray(index * size, (index + 1) * size), init);
      expect(maxDifference(frames[index], await capture(reference)), `frame ${index}`).toBeLessThanOrEqual(1);
    }
  });

  test('a lost slice that the headers do not show is a skip, and no wrong frame', async () => {
    const { source, numbers, skips } = watch({ decoder: 'wasm' });
    source.push(toAnnexB(withoutSlice(split(await fixture('slices-by-size')), 1, -1).flat()));
    expect([(await numbers()).length, skips]).toEqual([1, ['damaged']]);
  });

  test('sources share a bounded number of workers, which end with the last of them', async () => {
    const ended = spyOn(Worker.prototype, 'terminate');
    const { source, workers } = watchWorkers();
    const sources = [
      source,
      ...range(0, 5).map(
        () => new H265Source({ context: source.context, decoder: 'wasm', maxBacklog: Infinity }),
      ),
    ];
    const packets = await packetsOf();
    for (const [index, each] of sources.entries())
      packets.slice(0, 3 + index).forEach((packet) => each.push(packet));
    await Promise.all(sources.map((each) => each.flush()));
    expect(await Promise.all(sources.map((each) => numberOn(each)))).toEqual(range(2, 8));
    expect(workers.length).toBeLessThanOrEqual(4);
    for (const each of sources) each.dispose();
    await expect.poll(() => ended.mock.calls.length).toBeGreaterThanOrEqual(workers.length);
  });

  test('MPEG-TS is refused once, by name', async () => {
    const { source, errors, numbers } = watch({ decoder: 'wasm' });
    source.push(await ffmpeg([numberedClip(x265('bframes=0'), 'out.ts')]));
    await source.flush();
    expect(errors.splice(0)).toMatchObject([
      { code: 'UNSUPPORTED', message: expect.stringMatching(/MPEG-TS/) },
    ]);
    for (const packet of await packetsOf()) source.push(packet);
    expect(await numbers()).toEqual(range(0, 30));
  });

  test("a movie's alpha layer is decoded", async () => {
    const { context } = setUp();
    const movie = await Movie.open(await alphaLayerMovie(ffmpeg), { context, decoder: 'wasm' });
    await movie.seek(0.13);
    const image = await capture(movie);
    const data = [pixelAt(image, 10, 10)[3], ...pixelAt(image, 50, 10)];
    expect(maxDifference({ data }, { data: [0, 100, 100, 100, 205] })).toBeLessThanOrEqual(2);
  });

  test('a stream that it would show wrongly is refused once, and a later good one plays', async () => {
    withoutNative();
    const { source, errors } = watch();
    const refused = annexB('constrained-intra=1:slices=2:ctu=16:wpp=1:pools=2:keyint=10:repeat-headers=1', {
      frames: 11,
    });
    source.push(await ffmpeg([refused]));
    await source.flush();
    expect(errors.splice(0)).toMatchObject([
      { code: 'UNSUPPORTED', message: expect.stringMatching(/constrained intra prediction and SAO/) },
    ]);
    await expectError(() => capture(source), 'NO_FRAME', /H265Source/);
    for (const packet of await packetsOf('bframes=0', ['-s', '64x48'])) source.push(packet);
    await source.flush();
    expect([await numberOn(source), source.width]).toEqual([29, 64]);
  });
});

describe("the browser's own decoder", () => {
  /** Stands in for a browser with H.265. Its frames are numbered by their timestamps. */
  function withNative(overrides) {
    const calls = [];
    class FakeDecoder {
      static isConfigSupported = async () => ({ supported: true });
      state = 'unconfigured';
      decodeQueueSize = 0;
      constructor(callbacks) {
        Object.assign(this, callbacks, overrides);
      }
      configure({ codec }) {
        this.state = 'configured';
        calls.push(codec);
      }
      decode({ type, timestamp }) {
        calls.push(type);
        this.show(timestamp);
      }
      show(timestamp) {
        const planes = Uint8Array.of(...Array(4).fill(16 + 7 * timestamp), 128, 128);
        this.output(new VideoFrame(planes, { format: 'I420', codedWidth: 2, codedHeight: 2, timestamp }));
      }
      async flush() {}
      close() {
        calls.push('close');
      }
    }
    stubGlobal('VideoDecoder', FakeDecoder);
    return calls;
  }

  test('comes first', async () => {
    const calls = withNative();
    stubGlobal('Worker', undefined);
    const { source, numbers } = watch();
    const packets = await packetsOf();
    for (const index of range(8, 13)) source.push(packets[index], { timestamp: index });
    expect(await numbers()).toEqual([10, 11, 12]);
    source.dispose();
    await expect.poll(() => calls).toEqual(['hev1.1.6.L30.90', 'key', 'delta', 'delta', 'close']);
  });

  test('gives way to WASM if it cannot be started after all, and no picture is lost', async () => {
    withNative({
      decode() {
        this.decodeQueueSize++;
        setTimeout(() => {
          this.state = 'closed';
          this.error(new DOMException('No decoder is free.', 'NotSupportedError'));
        });
      },
    });
    const { source, numbers, skips } = watch();
    for (const packet of await packetsOf()) source.push(packet);
    expect([await numbers(), skips]).toEqual([range(0, 30), []]);
  });

  test('finds the parameter sets in every key picture, though the stream has them once', async () => {
    const firstTypes = [];
    withNative({
      decode(chunk) {
        const bytes = new Uint8Array(chunk.byteLength);
        chunk.copyTo(bytes);
        if (chunk.type === 'key') firstTypes.push(bytes[4] >> 1);
      },
    });
    const { source } = watch();
    const packets = await packetsOf();
    const sliceOf = (packet) =>
      packet.subarray(packet.findLastIndex((_, at) => packet.subarray(at, at + 3).join() === '0,0,1'));
    for (const packet of packets) source.push(packet === packets[0] ? packet : sliceOf(packet));
    await source.flush();
    expect(firstTypes).toEqual([32, 32, 32]);
  });

  test('does not turn times of arrival backwards when it reorders pictures', async () => {
    withNative({
      decode() {},
      async flush() {
        for (const timestamp of [0, 2, 1]) this.show(timestamp);
      },
    });
    const { source, target, numbers } = watch();
    const packets = await packetsOf('bframes=1:b-adapt=0');
    for (const index of range(0, 3)) source.push(packets[index], { timestamp: index });
    expect([await numbers(), target.times]).toEqual([
      [0, 2, 1],
      [0, 1e-6, 2e-6],
    ]);
  });
});

test('bad arguments are refused, and a decoder that cannot start is reported', async () => {
  const { source } = watch();
  await expectError(() => source.push('bytes'), 'INVALID_FRAME', /packet/);
  await expectError(
    () => source.push(new Uint8Array(1), { timestamp: NaN }),
    'INVALID_ARGUMENT',
    /timestamp/,
  );
  await expectError(() => new H265Source({ maxBacklog: -1 }), 'INVALID_ARGUMENT', /maxBacklog/);
  const packets = await packetsOf();
  stubGlobal('VideoDecoder', { isConfigSupported: async () => ({}) });
  stubGlobal('Worker', undefined);
  for (const packet of packets) source.push(packet);
  expect(await event(source, 'error')).toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringMatching(/workers/),
  });
  await source.flush();
});
