// The WASM decoder and what guards it, against ffmpeg, byte for byte. The browser tests cover the worker.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { AnnexBSplitter } from '../../src/media/h265/annex-b-splitter.js';
import { compileDecoder } from '../../src/media/h265/binary.js';
import { DecodeRun } from '../../src/media/h265/decode-run.js';
import { Inspector } from '../../src/media/h265/inspector.js';
import { isKeySlice, isSlice } from '../../src/media/h265/nal-units.js';
import { WasmDecoder } from '../../src/media/h265/wasm-decoder.js';
import { annexB } from '../support/clips.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { scratchFolder } from '../support/written.js';

let binary;
beforeAll(async () => void (binary = await compileDecoder()));

function split(...packets) {
  const pictures = [];
  const splitter = new AnnexBSplitter(({ units }) => pictures.push(units));
  for (const packet of packets) splitter.write(packet, 0);
  splitter.end();
  return pictures;
}

function decode(pictures, inspector = new Inspector()) {
  const run = new DecodeRun(() => new WasmDecoder(binary));
  const results = pictures.flatMap((units, timestamp) => {
    const picture = inspector.inspect(units);
    expect(picture?.hazard).toBeUndefined();
    return picture ? run.decode({ ...picture, timestamp }) : [];
  });
  results.push(run.decode({ timestamp: 0 }));
  expect(results.filter(({ failed }) => failed)).toEqual([]);
  return Buffer.concat(results.flatMap((result) => result.pictures.map(({ data }) => data)));
}

const ffmpegDecode = (stream) =>
  ffmpeg([['-f', 'hevc', '-i', '-', '-fps_mode', 'passthrough', '-f', 'rawvideo', 'out.yuv']], stream);

describe('it decodes exactly', () => {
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

describe('the headers are read', () => {
  const inspectFirst = (...args) => new Inspector().inspect(split(ffmpeg([annexB(...args)]))[0]);

  test.for([
    ['constrained intra prediction', 'constrained-intra=1'],
    ['4:2:2 chroma', '', 'yuv422p'],
    ['4:0:0 chroma', '', 'gray'],
    ['12-bit luma with 12-bit chroma', '', 'yuv420p12le'],
  ])('for what the decoder gets wrong: %s', ([hazard, params, format]) => {
    expect(inspectFirst(params, { frames: 2, format }).hazard).toBe(hazard);
  });

  test('for scaling lists of its own, which the decoder takes in the wrong order', () => {
    const folder = scratchFolder();
    const lists = [4, 8, 16, 32].flatMap((side) =>
      ['INTRA', 'INTER'].flatMap((mode) =>
        ['LUMA', 'CHROMAU', 'CHROMAV'].map((plane) => {
          const name = `${mode}${side}X${side}_${plane}`;
          const values = Array.from(
            { length: Math.min(side, 8) ** 2 },
            (_, at) => 10 + ((at * 7 + plane.length) % 30),
          );
          return `${name} =\n${values.join()},\n${side > 8 ? `${name}_DC =\n14\n` : ''}`;
        }),
      ),
    );
    writeFileSync(join(folder, 'lists.txt'), lists.join(''));
    const { hazard, sequence } = inspectFirst(`scaling-list=${join(folder, 'lists.txt')}:colormatrix=bt709`, {
      frames: 2,
    });
    expect([hazard, sequence.presentation.colorSpace.matrix]).toEqual(['scaling lists of its own', 'bt709']);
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
