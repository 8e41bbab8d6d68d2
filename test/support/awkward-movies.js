// Movies as real programs and phones save them, and checks that run alike in Node and in the browser.
import { capture } from 'framepipe';
import { expect } from 'vitest';
import { splitFrames } from './clips.js';
import { psnr } from './compare.js';

/** Each file of `test/fixtures/movies`: its frames, and how ffmpeg is to read it. */
export const AWKWARD = {
  // Their times are in decode order, and their edit lists hide two frames.
  'raw-h264-copied.mp4': { count: 48, hidden: 2 },
  'raw-h265-copied.mp4': { count: 48, hidden: 2 },
  'two-edits.mp4': { count: 20 },
  'two-descriptions-h264.mp4': { count: 50 },
  'two-descriptions-h265.mp4': { count: 50 },
  'late-start.mp4': { count: 50 },
  'colr-18-bytes.mp4': { count: 25, matrix: 'bt709' },
  'open-gop-cut.mp4': { count: 25 },
  'matrix-240m.mp4': { count: 25, matrix: 'smpte240m' },
};

export const fixture = (name) => new URL(`../fixtures/movies/${name}`, import.meta.url);

/** ffmpeg's arguments to decode the file, which it is given as input. */
export function referenceOf(name, chroma = 'f=bilinear:cin=left') {
  const { hidden = 0, matrix = 'smpte170m' } = AWKWARD[name];
  // zimg places chroma exactly, but lacks one of these matrices.
  const upsample = `setparams=colorspace=bt709,zscale=${chroma},format=yuv444p`;
  return [
    ...[
      '-v',
      'fatal',
      '-ignore_editlist',
      hidden ? '1' : '0',
      '-read_ahead_limit',
      '-1',
      '-i',
      'cache:pipe:0',
    ],
    ...[
      '-vf',
      `trim=start_frame=${hidden},${upsample},scale=in_color_matrix=${matrix}:flags=accurate_rnd+full_chroma_int`,
    ],
    ...['-fps_mode', 'passthrough', '-f', 'rawvideo', '-pix_fmt', 'rgba', 'out.rgba'],
  ];
}

/** Reads every frame in order, and then seeks back to some. Each must be ffmpeg's. */
export async function expectAwkwardMovie(movie, name, reference, decibels = 42) {
  const { count } = AWKWARD[name];
  const expected = splitFrames(reference, movie);
  expect([movie.frameCount, expected.length]).toEqual([count, count]);
  const expectFrame = async (index) => {
    const shown = await capture(movie);
    const [before, own, after] = [-1, 0, 1].map(
      (step) => expected[index + step] && psnr(shown, expected[index + step]),
    );
    expect([movie.index, own > decibels && own >= Math.max(before ?? 0, after ?? 0)], `${own} dB`).toEqual([
      index,
      true,
    ]);
  };
  const times = [];
  for await (const { time } of movie.frames()) await expectFrame(times.push(time) - 1);
  expect(times.length).toBe(count);
  for (let index = count - 2; index >= 0; index -= 3) {
    await movie.seek(times[index]);
    await expectFrame(index);
  }
}
