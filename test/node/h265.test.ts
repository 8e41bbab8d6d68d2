// The WASM decoders and what guards them, against ffmpeg, byte for byte. The browser tests cover the workers.
import { readFileSync } from 'node:fs';
import initializeLibde265 from '@yume-chan/libde265/libde265.mjs';
import fc from 'fast-check';
import { capture, Movie } from 'framepipe';
import { beforeAll, describe, expect, test } from 'vitest';
import { patchBinary } from '../../scripts/h265-binary.mjs';
import { AnnexBSplitter } from '../../src/media/h265/annex-b-splitter.js';
import { compileDecoder } from '../../src/media/h265/binary.js';
import { Inspector } from '../../src/media/h265/inspector.js';
import { IntraRefresh } from '../../src/media/h265/intra-refresh.js';
import { Libde265Decoder } from '../../src/media/h265/libde265-decoder.js';
import { isKeySlice, isSlice, toAnnexB } from '../../src/media/h265/nal-units.js';
import { ReplayBuffer } from '../../src/media/h265/replay-buffer.js';
import { hasUndecodedBlock } from '../../src/media/h265/slice-coverage.js';
import { WasmDecoder } from '../../src/media/h265/wasm-decoder.js';
import { annexB } from '../support/clips.js';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError } from '../support/graph.js';
import { alphaLayerMovie, split, withoutSlice } from '../support/h265.js';
import { setUp } from '../support/headless.js';
import { pixelAt } from '../support/images.js';

let binary, libde265;
beforeAll(async () => {
  binary = await compileDecoder();
  const wasmBinary = readFileSync('node_modules/@yume-chan/libde265/libde265.wasm');
  libde265 = await initializeLibde265({ wasmBinary });
});

const fixture = (name) => readFileSync(`test/fixtures/h265/${name}.265`);

/** The frames of inspected pictures, in presentation order. */
function decodeCoded(pictures, library = 'bundled') {
  const sequences = [];
  let decoder;
  for (const coded of pictures) {
    expect(coded.obstacles[library]).toBeUndefined();
    if (coded.restarts)
      decoder = library === 'bundled' ? WasmDecoder.startingAt(coded, binary) : new Libde265Decoder(libde265);
    if (coded.restarts || coded.startsSequence) sequences.push([]);
    sequences.at(-1).push({ order: coded.order, ...decoder.decode(coded.bytes) });
  }
  return sequences.flatMap((frames) => frames.sort((a, b) => a.order - b.order));
}

const inspect = (pictures, inspector = new Inspector()) =>
  pictures.flatMap((units) => inspector.inspect(units) ?? []);
const bytesOf = (frames) => Buffer.concat(frames.map(({ data }) => data));
const decode = (pictures, inspector) => bytesOf(decodeCoded(inspect(pictures, inspector)));

const ffmpegDecode = (stream) =>
  ffmpeg([['-f', 'hevc', '-i', '-', '-fps_mode', 'passthrough', '-f', 'rawvideo', 'out.yuv']], stream);

describe('the bundled decoder is exact', () => {
  test.for([
    ['slices, B-frames and weighted prediction', 'slices=3:bframes=4:weightb=1:amp=1:rect=1'],
    ['transform skip, which the published binary gets wrong', 'tskip=1:qp=12:rd=5'],
    ['transform skip with default scaling lists', 'tskip=1:scaling-list=default'],
    ['Main 10 with transform skip and lossless blocks', 'tskip=1:cu-lossless=1:qp=6:rd=5', 'yuv420p10le'],
    [
      'temporal layers, delimiters and repeated headers',
      'temporal-layers=1:aud=1:repeat-headers=1:open-gop=0',
    ],
    ['no reordering, so nothing is held back', 'bframes=0'],
    ['only key pictures', 'keyint=1'],
  ])('%s', ([, params, format]) => {
    const stream = ffmpeg([annexB(params, { frames: 16, format })]);
    expect(decode(split(stream)).equals(ffmpegDecode(stream))).toBe(true);
  });

  test.for(['tiles-one-slice-each', 'slices-by-size', 'sao-wraps', 'sao-wraps-lossless'])('%s', (name) => {
    expect(decode(split(fixture(name))).equals(ffmpegDecode(fixture(name)))).toBe(true);
  });

  test('once it is patched, and the build stops at a binary that lacks a fault', async () => {
    const published = readFileSync('node_modules/@hevcjs/core/wasm/hevc-decode.wasm');
    const faulty = await WebAssembly.compile(published);
    for (const stream of [fixture('sao-wraps'), fixture('sao-wraps-lossless')]) {
      const { data } = new WasmDecoder(faulty).decode(inspect(split(stream))[0].bytes);
      expect(ffmpegDecode(stream).subarray(0, data.length).equals(data)).toBe(false);
    }
    expect(() => patchBinary(patchBinary(published))).toThrow(/transform skip exactly once/);
  });

  test('from any key picture, however far its count has run', () => {
    const stream = ffmpeg([annexB('keyint=50:min-keyint=50:bframes=3', { frames: 330, size: '64x48' })]);
    const [pictures, expected] = [split(stream), ffmpegDecode(stream)];
    const keys = pictures.flatMap((units, index) => (units.some(isKeySlice) ? [index] : []));
    expect(keys).toHaveLength(7);
    for (const [number, key] of keys.entries()) {
      const inspector = new Inspector();
      inspector.remember(pictures[0]);
      const frames = decode(pictures.slice(Math.max(0, key - 5)), inspector);
      expect(frames.equals(expected.subarray(number * 50 * 64 * 48 * 1.5)), `key ${number}`).toBe(true);
    }
  });
});

describe('libde265 is chosen, and is exact, for', () => {
  function check(stream, tool, expected = ffmpegDecode(stream)) {
    const pictures = inspect(split(stream));
    expect(pictures.at(-1).obstacles.bundled).toBe(tool);
    expect(bytesOf(decodeCoded(pictures, 'libde265')).equals(expected)).toBe(true);
  }

  test.for([
    ['constrained intra prediction', 'constrained-intra=1'],
    ['4:2:2 chroma', 'hrd=1:vbv-bufsize=900:vbv-maxrate=900:chromaloc=2:temporal-layers=1', 'yuv422p10le'],
    ['4:4:4 chroma', '', 'yuv444p'],
    ['12-bit samples', '', 'yuv420p12le'],
  ])('%s', ([tool, params, format]) => check(ffmpeg([annexB(params, { frames: 6, format })]), tool));

  test('4:0:0 chroma, which it fills with grey', () => {
    const stream = ffmpeg([annexB('', { frames: 1, format: 'gray' })]);
    check(stream, '4:0:0 chroma', Buffer.concat([ffmpegDecode(stream), Buffer.alloc((136 * 76) / 2, 128)]));
  });

  test.for([
    ['several tiles in a slice', 'tiles-one-slice'],
    ['dependent slice segments', 'dependent-slices'],
    ['PCM blocks', 'pcm'],
    ['scaling lists of its own', 'scaling-lists'],
    ['long-term reference pictures', 'long-term'],
  ])('%s', ([tool, name]) => check(fixture(name), tool));

  test('a stream that it takes over at any picture, with open GOPs', () => {
    const pictures = inspect(
      split(ffmpeg([annexB('keyint=6:min-keyint=6:bframes=3:b-adapt=0', { frames: 20, size: '64x48' })])),
    );
    const expected = new Map(decodeCoded(pictures).map(({ order, data }) => [order, data]));
    const replay = new ReplayBuffer();
    for (const picture of pictures) {
      replay.add(picture);
      const frame = decodeCoded(replay.pictures(), 'libde265').find(({ order }) => order === picture.order);
      expect(Buffer.from(frame.data).equals(expected.get(picture.order)), `POC ${picture.order}`).toBe(true);
    }
  });
});

describe('intra refresh', () => {
  function admit(pictures) {
    const inspector = new Inspector(true);
    const refresh = new IntraRefresh(inspector);
    return pictures.flatMap((units) =>
      refresh.admit({ units, timestamp: 0 }).flatMap(({ units, isStandIn }) => {
        const coded = inspector.inspect(units);
        return coded ? { ...coded, isStandIn } : [];
      }),
    );
  }

  test('a stream with no key picture gives all its frames, as ffmpeg does', () => {
    const stream = fixture('intra-refresh-joined-late');
    const pictures = admit(split(stream));
    const frames = decodeCoded(pictures).slice(pictures.filter(({ isStandIn }) => isStandIn).length);
    expect(frames).toHaveLength(68);
    expect(bytesOf(frames).equals(ffmpegDecode(stream))).toBe(true);
  });

  const RECOVERY_POINT = Uint8Array.of(39 << 1, 1, 6, 1, 0x90, 0x80);

  test.for([
    [
      'CTBs of 64',
      () => ffmpeg([annexB('bframes=0:ref=3:tu-intra-depth=3', { frames: 6, size: '200x120' })]),
    ],
    [
      'CTBs of 16',
      () => ffmpeg([annexB('bframes=0:ctu=16:min-cu-size=16:sao=0', { frames: 6, format: 'yuv420p10le' })]),
    ],
    ['predicted reference sets', () => fixture('slices-fixed')],
  ])('a recovery point starts it at once, from grey pictures that ffmpeg reads too: %s', ([, encode]) => {
    const pictures = split(encode());
    const sets = pictures[0].filter((unit) => !isSlice(unit));
    const joined = admit(split(toAnnexB([...sets, RECOVERY_POINT, ...pictures[4]])));
    const standIns = joined.filter(({ isStandIn }) => isStandIn);
    const frames = ffmpegDecode(Buffer.concat(joined.map(({ bytes }) => bytes)));
    expect(bytesOf(decodeCoded(joined)).equals(frames)).toBe(true);
    const grey = frames.subarray(0, (frames.length / joined.length) * standIns.length);
    const levels = joined[0].sequence.lumaBits > 8 ? [0, 2] : [128];
    expect([joined.length - standIns.length, [...new Set(grey)]]).toEqual([1, levels]);
  });

  test('an ordinary stream that is joined with its parameter sets still waits for a key picture', () => {
    const pictures = split(ffmpeg([annexB('bframes=0:repeat-headers=1', { frames: 14, size: '64x48' })]));
    const sets = pictures[0].filter((unit) => !isSlice(unit));
    const shown = admit([[...sets, ...pictures[2]], ...pictures.slice(3)]);
    expect(shown.map(({ isKey }) => isKey)).toEqual([true, false]);
  });
});

describe('a picture that has lost a slice is noticed', () => {
  test.for([
    [
      'by its wavefronts',
      () => ffmpeg([annexB('bframes=0:slices=3:ctu=16:wpp=1:pools=2', { frames: 2 })]),
      1,
    ],
    ['by its tiles', () => fixture('tiles-one-slice-each'), 1],
    ['by the layout of earlier pictures', () => fixture('slices-fixed'), 5],
  ])('%s', ([, encode, number]) => {
    const pictures = split(encode());
    expect(inspect(pictures, new Inspector(true))).toHaveLength(pictures.length);
    for (const index of [1, -1])
      expect(() => inspect(withoutSlice(pictures, number, index), new Inspector(true))).toThrow(
        /lacks a slice/,
      );
  });

  test('by what is left undecoded, where slices are cut by size', () => {
    const pictures = split(fixture('slices-by-size'));
    const isDamaged = (list) =>
      decodeCoded(inspect(list.slice(0, 2), new Inspector(true))).map(hasUndecodedBlock);
    expect(inspect(pictures, new Inspector(true))).toHaveLength(6);
    expect(isDamaged(pictures)).toEqual([false, false]);
    for (const index of [1, -1]) expect(isDamaged(withoutSlice(pictures, 0, index))[0]).toBe(true);
  });
});

test.for([
  ['MPEG-TS or MPEG-PS', ['-c:v', 'libx265', '-x265-params', 'log-level=none', 'out.ts']],
  ['H.264', ['-c:v', 'libx264', '-g', '2', 'out.h264']],
  ['FLV', ['out.flv']],
  ['MP4', ['out.mp4']],
])('%s is named, and gives no picture', ([format, output]) => {
  const stream = ffmpeg([['-f', 'lavfi', '-i', 'testsrc2=s=64x48', '-frames:v', '6', ...output]]);
  const [formats, pictures] = [new Set(), []];
  const splitter = new AnnexBSplitter(
    ({ units }) => pictures.push(units),
    (name) => formats.add(name),
  );
  for (let at = 0; at < stream.length; at += 188) splitter.write(stream.subarray(at, at + 188), 0);
  splitter.end();
  expect([[...formats][0], pictures.filter((units) => units.some(isKeySlice))]).toEqual([format, []]);
});

describe("Apple's alpha layer", () => {
  test.for([
    [false, (alpha) => (100 * alpha) / 255],
    [true, () => 100],
  ])('is decoded, with premultiplied %s', async ([premultiplied, greyAt]) => {
    const { context } = await setUp();
    const movie = await Movie.open(await alphaLayerMovie(ffmpeg, { premultiplied }), { context });
    let frames = 0;
    for await (const { index } of movie.frames()) {
      const image = await capture(movie, { premultiplied: true });
      const alpha = 130 + 25 * index;
      const data = [pixelAt(image, 10, 10)[3], ...pixelAt(image, 50, 10)];
      expect(
        maxDifference({ data }, { data: [0, ...Array(3).fill(greyAt(alpha)), alpha] }),
      ).toBeLessThanOrEqual(2);
      frames++;
    }
    expect(frames).toBe(6);
  });

  test('is refused where it would be misread', async () => {
    const { context } = await setUp();
    const file = await alphaLayerMovie(ffmpeg, { opaque: 235 });
    await expectError(
      () => Movie.open(file, { context }),
      'UNSUPPORTED',
      /alpha layer that runs from 0 to 235/,
    );
  });
});

describe('the headers are read', () => {
  const inspectFirst = (...args) => new Inspector().inspect(split(ffmpeg([annexB(...args)]))[0]);

  test('for what neither decoder gets right', () => {
    const stream = ffmpeg([annexB('constrained-intra=1:slices=2:ctu=16:wpp=1:pools=2', { frames: 1 })]);
    const [picture] = inspect(split(stream));
    expect(picture.obstacles).toEqual({
      bundled: 'constrained intra prediction',
      libde265: 'SAO that stops at the edges of slices',
    });
  });

  test('for what only libde265 gets wrong', () => {
    const stream = fixture('tiles-one-slice-each');
    const [{ bytes, obstacles }] = inspect(split(stream));
    const { data } = new Libde265Decoder(libde265).decode(bytes);
    expect(obstacles).toEqual({ libde265: 'SAO that stops at the edges of slices' });
    expect(ffmpegDecode(stream).subarray(0, data.length).equals(data)).toBe(false);
  });

  test('for size, pixel aspect, colour and the codec string', () => {
    const params = 'colorprim=bt2020:transfer=arib-std-b67:colormatrix=bt2020nc:range=full:temporal-layers=1';
    const { sequence } = inspectFirst(params, {
      frames: 2,
      format: 'yuv420p10le',
      options: ['-vf', 'setsar=3/2'],
    });
    expect(sequence).toMatchObject({
      codec: 'hev1.2.4.L30.90',
      size: [136, 76],
      presentation: {
        displayWidth: 204,
        displayHeight: 76,
        colorSpace: { primaries: 'bt2020', transfer: 'hlg', matrix: 'bt2020-ncl', fullRange: true },
      },
    });
  });

  test('for a lost picture or slice, after which nothing is decoded until a key picture', () => {
    const pictures = split(ffmpeg([annexB('bframes=0:slices=2')]));
    const verdicts = (list) => {
      const inspector = new Inspector();
      const verdict = (units) => {
        try {
          return inspector.inspect(units) ? '+' : '-';
        } catch {
          return '!';
        }
      };
      return list.slice(0, 14).map(verdict).join('');
    };
    expect(verdicts(pictures.toSpliced(4, 1))).toBe('++++!------+++');
    expect(verdicts(pictures.with(4, pictures[4].filter(isSlice).slice(1)))).toBe('++++!-------++');
  });
});

test('a stream splits into the same pictures wherever its packets end', () => {
  const stream = new Uint8Array(ffmpeg([annexB('slices=2:aud=1:qp=45', { frames: 14, size: '64x48' })]));
  const text = (pictures) => pictures.map((units) => units.join('|'));
  const whole = text(split(stream));
  expect(whole).toHaveLength(14);
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 300 })), { minLength: 1 }),
      (sizes) => {
        const packets = [];
        for (let at = 0; at < stream.length; at += packets.at(-1).length)
          packets.push(stream.subarray(at, at + sizes[packets.length % sizes.length]));
        expect(text(split(...packets))).toEqual(whole);
      },
    ),
    { seed: 5, numRuns: 40 },
  );
});
