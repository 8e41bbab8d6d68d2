// Movies from recordings of streams.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { capture, LiveStream, Movie } from 'framepipe';
import { expect, test } from 'vitest';
import { numberOf } from '../support/numbered.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import {
  asCodec12,
  flvOf,
  flvPieces,
  piecesOf,
  RATE,
  repeated,
  streamOf,
  tagsOf,
} from '../support/streams.js';
import { saved, scratchFolder } from '../support/written.js';
import { serve } from './watching.js';

async function expectExact(source, context, count = 3 * RATE) {
  const movie = await Movie.open(source, { context });
  expect([movie.frameCount, movie.hasAudio]).toEqual([count, true]);
  expect(movie.duration).toBeCloseTo(count / RATE, 2);
  for (const number of [count - 1, 0, 26, 24, 37, 25, 1]) {
    await movie.seek((number + 0.5) / RATE);
    expect(numberOf(await capture(movie))).toBe(number);
  }
  movie.dispose();
}

test.for([
  ['flv', 'h264', 'aac'],
  ['flv', 'h264', 'alaw'],
  ['mpegts', 'h264', 'mp3'],
  ['mpegts', 'h265', 'aac'],
])(
  '%s with %s and %s seeks exactly, from bytes and from a server that gives no length',
  async ([format, video, sound]) => {
    const { context } = await setUp();
    const bytes = streamOf({ format, video, sound, seconds: 3 });
    await expectExact(bytes, context);
    await expectExact((await serve((viewer) => (viewer.send(bytes), viewer.end()))).url, context);
  },
);

test('so does H.265 in either kind of FLV, and MPEG-TS whose clock wraps', async () => {
  const { context } = await setUp();
  await expectExact(flvOf(repeated('h265-opus.flv', 1)), context, 50);
  await expectExact(flvOf(repeated('h265-aac.flv', 1).map(asCodec12)), context, 50);
  const options = ['-output_ts_offset', String(2 ** 33 / 90_000 - 1.5)];
  await expectExact(streamOf({ format: 'mpegts', sound: 'aac', seconds: 3, options }), context);
});

test.for(['mpegts', 'fmp4'])('and a finished playlist of %s, which is no live stream', async (segments) => {
  const { context } = await setUp();
  const [cwd, path] = [scratchFolder(), await saved(streamOf({ sound: 'aac', seconds: 3 }))];
  const options = `-c copy -hls_time 1 -hls_playlist_type vod -hls_segment_type ${segments} live.m3u8`;
  execFileSync('ffmpeg', ['-v', 'error', '-i', path, ...options.split(' ')], { cwd });
  const server = await serve(({ request, response }) => response.end(readFileSync(join(cwd, request.url))));
  for (const source of [join(cwd, 'live.m3u8'), `${server.url}.m3u8`]) await expectExact(source, context);
  await expectError(() => LiveStream.open(`${server.url}.m3u8`, { context }), 'UNSUPPORTED', /Movie\.open/);

  const growing = readFileSync(join(cwd, 'live.m3u8'), 'utf8').replace(
    /#EXT-X-(ENDLIST|PLAYLIST-TYPE).*/g,
    '',
  );
  const live = await serve(({ request, response }) =>
    response.end(request.url === '/live' ? growing : readFileSync(join(cwd, request.url))),
  );
  await expectError(() => Movie.open(live.url, { context }), 'UNSUPPORTED', /LiveStream\.open/);
});

test('a stream that is live is pointed to LiveStream', async () => {
  const { context } = await setUp();
  const mp4 = streamOf({ format: 'fmp4' });
  const starts = [...mp4.toString('latin1').matchAll(/moof/g)].map(({ index }) => index - 4);
  const fragments = starts.map((start, index) => ({
    time: index / 5,
    bytes: mp4.subarray(index && start, starts[index + 1]),
  }));
  const streams = [flvPieces(tagsOf(streamOf())), piecesOf(streamOf({ format: 'mpegts' })), fragments];
  const servers = await Promise.all(
    streams.map((pieces) => serve((viewer) => viewer.play(pieces, { from: 2 }))),
  );
  await Promise.all(
    [...servers.map(({ url }) => url), servers[0].socketUrl].map((url) =>
      expectError(() => Movie.open(url, { context }), 'UNSUPPORTED', /LiveStream\.open/),
    ),
  );
});
