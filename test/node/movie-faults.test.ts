// Whatever would resolve with fewer frames than the file has, or call a good file damaged.
import { readFileSync } from 'node:fs';
import { capture, Movie, MovieWriter } from 'framepipe';
import {
  BufferSource,
  BufferTarget,
  EncodedPacketSink,
  EncodedVideoPacketSource,
  Input,
  MkvOutputFormat,
  MP4,
  Output,
} from 'mediabunny';
import { describe, expect, onTestFinished, test } from 'vitest';
import { boxesOf } from '../../src/media/mp4/boxes.js';
import { AWKWARD, expectAwkwardMovie, fixture, referenceOf } from '../support/awkward-movies.js';
import { numberedClip, numberOn, withEditLength, x265 } from '../support/clips.js';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { serveFile } from '../support/file-server.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { upTo } from '../support/numbered.js';
import { event, nextTask } from '../support/waiting.js';

const FRAGMENTS = ['-movflags', 'frag_keyframe+empty_moov'];

const open = async (source, options) => Movie.open(source, { context: (await setUp()).context, ...options });

async function numbersOf(movie, options) {
  const numbers = [];
  for await (const { index } of movie.frames(options)) numbers[index] = await numberOn(movie);
  return numbers;
}

async function countOf(movie) {
  const times = [];
  for await (const { time } of movie.frames()) times.push(time);
  return times.length;
}

describe('awkward files', () => {
  test.for(Object.keys(AWKWARD))('%s', async (name) => {
    const bytes = readFileSync(fixture(name));
    await expectAwkwardMovie(await open(bytes), name, ffmpeg([referenceOf(name)], bytes));
  });

  test('one that starts late loops and is transcoded', async () => {
    const movie = await open(fixture('late-start.mp4'));
    expect((await open(await movie.pipe(new MovieWriter()).transcode(movie))).frameCount).toBe(50);
    await Object.assign(movie, { loop: true, playbackRate: 16 }).play();
    const lap = async () => (await event(movie, 'frame')).index;
    for (let [last, laps] = [0, 0]; laps < 2;) {
      const index = await lap();
      [last, laps] = [index, laps + Number(index < last)];
    }
    expect(movie.paused).toBe(false);
  });

  test('VP8 keeps its alpha', async () => {
    const bytes = readFileSync(fixture('vp8-alpha.webm'));
    const decode = ['-c:v', 'libvpx', '-i', '-', '-vf', 'alphaextract', '-f', 'rawvideo', 'out.gray'];
    const [movie, expected] = [await open(bytes), ffmpeg([decode], bytes)];
    for await (const { index } of movie.frames()) {
      const alpha = (await capture(movie)).data.filter((_, at) => at % 4 === 3);
      expect(Buffer.from(alpha).equals(expected.subarray(index * 320 * 180, (index + 1) * 320 * 180))).toBe(
        true,
      );
    }
    expect([movie.index, expected[90 * 320 + 10]]).toEqual([24, 0]);
  });

  test.for([
    ['ProRes 4444', ['-c:v', 'prores_ks', '-pix_fmt', 'yuva444p10le'], 'out.mov'],
    ['grey H.265', x265('', 'gray'), 'out.mp4'],
    ['grey H.265 of ten bits', x265('', 'gray10le'), 'out.mp4'],
    ['H.264 in RGB', ['-c:v', 'libx264rgb'], 'out.mp4'],
    ['VP8 with hidden frames', ['-c:v', 'libvpx', '-auto-alt-ref', '1', '-lag-in-frames', '16'], 'out.webm'],
    ['H.264 with open groups', ['-x264-params', 'open-gop=1:b-adapt=0:scenecut=0'], 'out.mp4'],
  ])('%s', async ([, options, file]) => {
    const movie = await open(ffmpeg([numberedClip(options, file)]));
    expect(await numbersOf(movie)).toEqual(upTo(30));
    await movie.seek(19.5 / 30);
    expect(await numberOn(movie)).toBe(19);
  });

  test('H.265 that was cut at an open key picture leaves out what predicts from before it', async () => {
    const drop = ['-i', 'out.mkv', '-c', 'copy', '-bsf:v', 'noise=drop=lt(n\\,9)', 'cut.mkv'];
    const movie = await open(ffmpeg([numberedClip(x265('crf=4:bframes=3:b-adapt=0'), 'out.mkv'), drop]));
    expect([movie.frameCount, await numbersOf(movie)]).toEqual([18, upTo(30).slice(12)]);
  });

  test('a Matroska file whose header overstates its length is whole', async () => {
    const bytes = ffmpeg([numberedClip([], 'out.mkv')]);
    bytes.writeDoubleBE(5000, bytes.indexOf(Buffer.of(0x44, 0x89, 0x88)) + 3);
    expect(await numbersOf(await open(bytes))).toEqual(upTo(30));
  });

  test('frames that share a timestamp are all given, and all transcoded', async () => {
    const source = new BufferSource(ffmpeg([numberedClip(['-bf', '0'])]));
    const track = await new Input({ source, formats: [MP4] }).getPrimaryVideoTrack();
    const output = new Output({ format: new MkvOutputFormat(), target: new BufferTarget() });
    const packets = new EncodedVideoPacketSource('avc');
    output.addVideoTrack(packets);
    await output.start();
    for await (const packet of new EncodedPacketSink(track).packets()) {
      const timestamp = Math.floor(packet.sequenceNumber / 3) / 10;
      await packets.add(packet.clone({ timestamp }), { decoderConfig: await track.getDecoderConfig() });
    }
    await output.finalize();
    const movie = await open(output.target.buffer);
    expect(await numbersOf(movie)).toEqual(upTo(30));
    for (const index of [9, 10, 11]) {
      await movie.seek(index / 30 + 0.01);
      expect([movie.index, await numberOn(movie)]).toEqual([index, index]);
      await movie.seek(0.9);
    }
    expect(await numbersOf(await open(await movie.pipe(new MovieWriter()).transcode(movie)))).toEqual(
      upTo(30),
    );
  });

  test("a fragmented file's edit list ends it", async () => {
    const bytes = ffmpeg([numberedClip(['-movflags', 'frag_keyframe+delay_moov'])]);
    expect(await numbersOf(await open(bytes))).toEqual(upTo(30));
    expect(await numbersOf(await open(withEditLength(bytes, 400)))).toEqual(upTo(12));
  });
});

describe('a file that is cut short says so', () => {
  const expectCut = (context, bytes) =>
    expectError(async () => countOf(await Movie.open(bytes, { context })), 'DECODE_FAILED', /cut short/);

  test('anywhere inside a fragment', async () => {
    const { context } = await setUp();
    const bytes = ffmpeg([numberedClip(FRAGMENTS)]);
    const [moof, mdat, mfra] = [...boxesOf(bytes)].slice(-3);
    const ends = [3, 9, 20]
      .map((at) => moof.start + at)
      .concat(mdat.start, mdat.start + 4, mdat.bodyStart, mdat.end - 1);
    for (const end of ends) await expectCut(context, bytes.subarray(0, end));
    // The table of fragments is not needed.
    expect(await countOf(await open(bytes.subarray(0, mfra.start + 20)))).toBe(30);
  });

  test.for([
    ['out.mp4', 1],
    ['out.mkv', 150],
  ])('by its last frames: %s', async ([file, lost]) => {
    const bytes = ffmpeg([numberedClip(['-movflags', '+faststart'], file)]);
    await expectCut((await setUp()).context, bytes.subarray(0, -lost));
  });
});

describe('two calls at once', () => {
  test('a transcode gets every frame, and whatever would move its movie is refused', async () => {
    const movie = await open(ffmpeg([numberedClip()]));
    const transcode = () => movie.pipe(new MovieWriter()).transcode(movie);
    const first = transcode();
    await expectError(transcode, 'INVALID_ARGUMENT', /being transcoded/);
    await event(movie, 'frame');
    for (const move of [
      () => movie.seek(0.9),
      () => movie.step(5),
      () => movie.play(),
      () => movie.frames().next(),
    ])
      await expectError(move, 'INVALID_ARGUMENT', /being transcoded/);
    expect(await numbersOf(await open(await first))).toEqual(upTo(30));
    expect(await numbersOf(await open(await transcode()))).toEqual(upTo(30));
  });

  test.for(['ABORTED', 'DISPOSED'])('a movie is free as soon as its transcode rejects: %s', async (code) => {
    const movie = await open(ffmpeg([numberedClip()]));
    const [writer, stop] = [movie.pipe(new MovieWriter()), new AbortController()];
    const writing = writer.transcode(movie, { signal: stop.signal }).catch(async (error) => {
      await movie.seek(0.5);
      return error.code;
    });
    await event(movie, 'frame');
    if (code === 'ABORTED') stop.abort();
    else writer.dispose();
    expect([await writing, movie.index]).toEqual([code, 15]);
  });

  test('frames() that is overtaken throws, and one that was dropped is in nobody’s way', async () => {
    const movie = await open(ffmpeg([numberedClip()]));
    const overtaken = movie.frames();
    await overtaken.next();
    expect(await numbersOf(movie)).toEqual(upTo(30));
    await expectError(() => overtaken.next(), 'INVALID_ARGUMENT', /overtaken/);
  });
});

describe('servers', () => {
  async function served(bytes, options) {
    const server = await serveFile(bytes, options);
    onTestFinished(server.close);
    return server;
  }

  const small = () => ffmpeg([numberedClip(['-movflags', '+faststart'])]);

  test('one that goes quiet times out, and the movie is not wedged', async () => {
    const bytes = small();
    await expectError(
      async () => open((await served(bytes, { quietAt: 40 })).url, { stallTimeout: 0.2 }),
      'TIMED_OUT',
      /127.0.0.1.*sent nothing/,
    );
    const server = await served(bytes, { quietAt: bytes.length - 100 });
    const movie = await open(server.url, { stallTimeout: 0.5 });
    await expectError(() => countOf(movie), 'TIMED_OUT', /sent nothing/);
    server.quietAt = Infinity;
    expect(await numbersOf(movie)).toEqual(upTo(30));
  });

  test('a seek that is aborted while it waits blocks nothing', async () => {
    const bytes = small();
    const server = await served(bytes, { quietAt: bytes.length - 100 });
    const movie = await open(server.url, { stallTimeout: 1e5 });
    for (const index of [3, 1, 4]) {
      const signal = AbortSignal.timeout(50);
      await expectError(() => movie.seek(0.99, { signal }), 'ABORTED', /aborted/);
      await movie.seek(index / 30);
      expect(await numberOn(movie)).toBe(index);
    }
  });

  test.for([
    ['states no length', { ranges: false, sized: false }],
    ['cuts every range short', { cap: 300 }],
  ])('one that %s', async ([, options]) => {
    expect(await numbersOf(await open((await served(small(), options)).url))).toEqual(upTo(30));
  });

  test('with no Range, a file that is larger than the cache and has its index last plays', async () => {
    const file = ffmpeg([numberedClip()]);
    const moov = [...boxesOf(file)].at(-1);
    const filler = Buffer.alloc(66e6);
    filler.writeUInt32BE(filler.length);
    filler.write('free', 4);
    const bytes = Buffer.concat([file.subarray(0, moov.start), filler, file.subarray(moov.start)]);
    const server = await served(bytes, { ranges: false });
    expect([await numbersOf(await open(server.url)), server.requests]).toEqual([upTo(30), 2]);
  });
});

describe('a decoder of the caller’s own', () => {
  /** Each frame is grey, by its packet's place among those that it was given. */
  class Counter {
    static isConfigSupported = ({ codec }) => ({ supported: codec.startsWith('avc1') });
    count = 0;
    constructor({ output }) {
      this.output = output;
    }
    configure() {}
    async decode({ timestamp }) {
      await nextTask();
      const data = Uint8Array.of(16 + 7 * this.count++, 128, 128);
      this.output({ format: 'I444', codedWidth: 1, codedHeight: 1, timestamp, data });
    }
    flush() {}
    close() {}
  }

  test('gives the frames', async () => {
    const movie = await open(ffmpeg([numberedClip(['-bf', '0'])]), { decoder: Counter });
    expect([movie.decoder, await numbersOf(movie)]).toEqual(['custom', upTo(30)]);
    expect(maxDifference(await capture(movie), [236, 236, 236])).toBeLessThanOrEqual(1);
  });

  test('may refuse, or stop early, and neither goes unsaid', async () => {
    await expectError(
      () => open(fixture('vp8-alpha.webm'), { decoder: Counter }),
      'UNSUPPORTED',
      /your decoder/,
    );
    class Tired extends Counter {
      decode = (packet) => (this.count < 10 ? super.decode(packet) : undefined);
    }
    const movie = await open(ffmpeg([numberedClip(['-bf', '0'])]), { decoder: Tired });
    await expectError(() => countOf(movie), 'DECODE_FAILED', /from 0.33 s/);
  });
});

test('unknown options are refused, and bytes that are no movie are named plainly', async () => {
  const bytes = ffmpeg([numberedClip()]);
  await expectError(() => open(bytes, { loop: true }), 'INVALID_ARGUMENT', /no 'loop'/);
  const movie = await open(bytes);
  await expectError(() => movie.seek(0, { exact: true }), 'INVALID_ARGUMENT', /no 'exact'/);
  await expectError(() => movie.frames({ until: 1 }).next(), 'INVALID_ARGUMENT', /no 'until'/);
  await expectError(() => open(Buffer.from('plain text')), 'DECODE_FAILED', /^The file is not a movie/);
});
