import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { Movie } from 'framepipe';
import { BufferSource, Input, MP4 } from 'mediabunny';
import { describe, expect, test } from 'vitest';
import { memoryReader } from '../../src/media/bytes/byte-reader.js';
import { editsOf } from '../../src/media/movie/edit-list.js';
import { readMp4Header } from '../../src/media/mp4/header.js';
import * as h264 from '../../src/media/h264/sequence-set.js';
import { numberedClip, numberOn, pattern, withEditLength, x265 } from '../support/clips.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { setUp } from '../support/headless.js';

/** Copies of `bytes` with a few of those from `start` on changed. */
const mutations = (bytes, start = 0) =>
  fc
    .array(fc.tuple(fc.integer({ min: start, max: bytes.length - 1 }), fc.nat(255)), { maxLength: 6 })
    .map((changes) =>
      changes.reduce((copy, [at, byte]) => copy.fill(byte, at, at + 1), new Uint8Array(bytes)),
    );

describe('an edit list', () => {
  const copy = (...options) => [...options, '-i', 'out.mp4', '-c', 'copy', 'cut.mp4'];

  test.for([
    ['ends a movie', [], [], 400, 0, 12],
    ['ends it within a frame', [], [], 410, 0, 13],
    ['trims both ends', [], ['-ss', '0.2'], 400, 6, 12],
    ['trims H.265', x265('crf=4'), ['-ss', '0.5'], 200, 15, 6],
    ['delays and ends it', [], ['-itsoffset', '2'], 400, 0, 12],
  ])('%s', async ([, codec, cut, length, first, count]) => {
    const bytes = withEditLength(ffmpeg([numberedClip(codec), copy(...cut)]), length);
    const movie = await Movie.open(bytes, { context: (await setUp()).context });
    const numbers = [];
    for await (const { index } of movie.frames()) numbers[index] = await numberOn(movie);
    expect(numbers).toEqual(Array.from({ length: count }, (_, at) => first + at));
    expect([movie.duration, movie.frameCount]).toEqual([expect.closeTo(length / 1000, 2), count]);
  });

  test('that is damaged gives a time all the same', async () => {
    const bytes = ffmpeg([numberedClip()]);
    const isTime = async (damaged) =>
      editsOf(await readMp4Header(memoryReader(damaged)), 1).every(({ from, to }) => to > from);
    await fc.assert(fc.asyncProperty(mutations(bytes, bytes.indexOf('moov') - 4), isTime), {
      seed: 1,
      numRuns: 500,
    });
  });
});

describe('retagging H.264', () => {
  async function encode(options) {
    const file = ffmpeg([pattern(['-pix_fmt', 'yuv420p', ...options], 'out.mp4', { frames: 4 })]);
    const track = await new Input({ source: new BufferSource(file), formats: [MP4] }).getPrimaryVideoTrack();
    const stream = ffmpeg([['-i', '-', '-c', 'copy', 'out.h264']], file);
    return { stream, record: new Uint8Array((await track.getDecoderConfig()).description) };
  }
  const withMatrix = (record, matrix) => h264.withSps(record, h264.withMatrix(h264.spsIn(record), matrix));
  const spsOf = (record) => Buffer.from(record.subarray(8, 8 + ((record[6] << 8) | record[7])));
  const swapped = (stream, from, to) =>
    Buffer.from(stream.toString('hex').replace(from.toString('hex'), to.toString('hex')), 'hex');
  const decode = (stream) => ffmpeg([['-f', 'h264', '-i', '-', '-f', 'rawvideo', 'out.yuv']], stream);
  const untagged = ['-colorspace', 'unknown', '-color_primaries', 'unknown', '-color_trc', 'unknown'];

  test.for([
    ['untagged', untagged],
    ['tagged, in full range, with a pixel aspect', ['-color_range', 'pc', '-vf', 'setsar=7/5']],
    ['baseline', ['-profile:v', 'baseline', ...untagged]],
    ['interlaced 4:4:4', ['-pix_fmt', 'yuv444p', '-flags', '+ildct']],
  ])('gives what ffmpeg gives: %s', async ([, options]) => {
    const { stream, record } = await encode(options);
    const ours = swapped(stream, spsOf(record), spsOf(withMatrix(record, 'bt2020-ncl')));
    const retag = [
      '-f',
      'h264',
      '-i',
      '-',
      '-c',
      'copy',
      '-bsf:v',
      'h264_metadata=matrix_coefficients=9',
      'out.h264',
    ];
    expect(ffmpeg([retag], stream).includes(spsOf(withMatrix(record, 'bt2020-ncl')))).toBe(true);
    expect(decode(ours).equals(decode(stream))).toBe(true);
  });

  test('says how far frames are reordered, where the header does not', () => {
    // Main, 64×64, one reference frame, and no video usability information.
    const sps = Uint8Array.of(0x67, 77, 0, 10, 0xf4, 0x21, 0x32);
    const stream = Buffer.of(0, 0, 0, 1, ...h264.withReorderLimit(sps));
    const trace = [
      '-v',
      'trace',
      '-f',
      'h264',
      '-i',
      '-',
      '-c',
      'copy',
      '-bsf:v',
      'trace_headers',
      '-f',
      'null',
      '-',
    ];
    const whole = Buffer.concat([
      stream,
      ffmpeg([pattern(['-pix_fmt', 'yuv420p'], 'out.h264', { frames: 1 })]),
    ]);
    const { stderr } = spawnSync('ffmpeg', trace, { input: whole, encoding: 'utf8' });
    expect(
      /max_num_reorder_frames.*= (\d+)\n.*max_dec_frame_buffering.*= (\d+)/.exec(stderr).slice(1),
    ).toEqual(['1', '1']);
  });

  test('adds video usability information where there is none', () => {
    // Baseline, 64×64.
    const record = Uint8Array.of(1, 66, 0, 10, 255, 225, 0, 7, 0x67, 66, 0, 10, 0xda, 0x10, 0x99, 0);
    expect(spsOf(withMatrix(record, 'smpte170m')).toString('hex')).toBe('6742000ada109a6a04040c04');
  });

  test('refuses a damaged record, or keeps its shape', async () => {
    const { record } = await encode([]);
    const property = fc.property(mutations(record), (damaged) => {
      try {
        expect(withMatrix(damaged, 'bt709').length).toBeLessThan(damaged.length + 12);
      } catch (error) {
        expect(error).toBeInstanceOf(RangeError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
