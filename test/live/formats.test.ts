// Each format with each codec that it can carry, live from ffmpeg.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { setUp } from '../support/headless.js';
import { startFfmpeg, startMediaServer } from '../support/stream-servers.js';
import { asCodec12, CONTAINER, flvPieces, repeated, streamOf } from '../support/streams.js';
import { nextTask, until } from '../support/waiting.js';
import { expectOnTime, expectRising, expectWholeRecording, serve, watch } from './watching.js';

const CODEC_NAMES = { h264: /^avc1\./, h265: /^hev1\./, aac: 'mp4a.40.2' };
let server;
beforeAll(async () => void (server = await startMediaServer()));
afterAll(() => server.close());

/** Has ffmpeg send a stream in real time. */
function send(video, sound, output, options?) {
  const path = join(server.folder, `${video}-${sound}.nut`);
  if (!existsSync(path)) writeFileSync(path, streamOf({ video, sound, container: ['-f', 'nut'] }));
  const sender = startFfmpeg(['-re', '-i', path, '-c', 'copy', ...output], options);
  onTestFinished(async () => void (await sender.stop()));
  return sender;
}

async function expectToPlay(source, context, { format, video, sound, period = undefined }) {
  const { stream, frames, more } = await watch(source, { context });
  expect(stream.state).toBe('playing');
  const recording = stream.record();
  await more(10);
  await until(() => frames.at(-1).time > frames[0].time + 1.5);
  expect(stream.stats).toMatchObject({ format, decoder: 'native', audioCodec: CODEC_NAMES[sound] ?? sound });
  expect(stream.stats.videoCodec).toMatch(CODEC_NAMES[video]);
  expect([stream.width, stream.height, stream.hasAudio]).toEqual([64, 48, !!sound]);
  stream.dispose();
  // A raw stream's times are those of arrival.
  if (format === video) expectRising(frames.map(({ number }) => number));
  else expectOnTime(frames, period);
  const files = await recording.finish();
  expect(files.map(({ type }) => type)).toEqual([/law/.test(sound) ? 'video/quicktime' : 'video/mp4']);
  return () => expectWholeRecording(files[0], { hasSound: !!sound, period });
}

/** They play side by side. ffmpeg's checks hold the thread, so those come afterwards. */
async function expectAll(plays) {
  for (const check of await Promise.all(plays)) await check();
}

test('FLV from an RTMP server, over HTTP and a WebSocket', async () => {
  const { context } = await setUp();
  const sounds = ['aac', 'mp3', 'alaw', 'ulaw'];
  for (const sound of sounds) send('h264', sound, [...CONTAINER.flv, `${server.rtmp}/live/${sound}`]);
  await expectAll(
    sounds.map((sound, index) => {
      const url = `${server.origin}/live/${sound}.flv`;
      const source = index % 2 ? new WebSocket(url.replace('http', 'ws')) : url;
      return expectToPlay(source, context, { format: 'flv', video: 'h264', sound });
    }),
  );
});

test('Enhanced FLV, and H.265 as codec id 12, through that server', async () => {
  const { context } = await setUp();
  const cases = [
    ['enhanced', 'h265-opus.flv', 'opus', undefined],
    ['twelve', 'h265-aac.flv', 'aac', asCodec12],
  ] as const;
  await expectAll(
    cases.map(async ([name, file, sound, change]) => {
      const url = `${server.origin}/live/${name}.flv`;
      const publisher = request(url, { method: 'POST' }).on('error', () => {});
      onTestFinished(() => void publisher.destroy());
      const start = performance.now();
      void (async () => {
        for (const { time, bytes } of flvPieces(repeated(file, 20), change)) {
          await nextTask(start + time * 1e3 - performance.now());
          if (publisher.destroyed) return;
          publisher.write(bytes);
        }
      })();
      return expectToPlay(url, context, { format: 'flv', video: 'h265', sound, period: 50 });
    }),
  );
});

const PAIRS = [
  ['h264', 'aac'],
  ['h264', 'opus'],
  ['h265', 'aac'],
  ['h265', 'mp3'],
];

test.for([
  ['mpegts', PAIRS],
  ['fmp4', PAIRS],
  ['raw', [['h264'], ['h265']]],
] as const)('%s over HTTP, a socket and a ReadableStream', async ([kind, pairs]) => {
  const { context } = await setUp();
  await expectAll(
    pairs.map(async ([video, sound], index) => {
      const format = kind === 'raw' ? video : kind;
      const headers = kind === 'raw' ? ['-bsf:v', 'dump_extra'] : [];
      const { stdout } = send(video, sound, [...CONTAINER[format], ...headers, '-flush_packets', '1', '-']);
      const { url, socketUrl } = await serve((viewer) => stdout.on('data', viewer.send));
      const source = index === 1 ? new WebSocket(socketUrl) : index === 2 ? (await fetch(url)).body : url;
      return expectToPlay(source, context, { format, video, sound });
    }),
  );
});

test('HLS, with MPEG-TS and MP4 segments, behind a master playlist or not', async () => {
  const { context } = await setUp();
  const cases = [
    ['h264', 'aac', 'mpegts', 'master.m3u8'],
    ['h265', 'mp3', 'mpegts', 'index.m3u8'],
    ['h264', 'opus', 'fmp4', 'index.m3u8'],
    ['h265', 'aac', 'fmp4', 'index.m3u8'],
  ];
  await expectAll(
    cases.map(async ([video, sound, segments, playlist], index) => {
      const cwd = join(server.folder, `hls${index}`);
      mkdirSync(cwd);
      const options = `-f hls -hls_time 1 -hls_list_size 6 -hls_flags temp_file -master_pl_name master.m3u8`;
      send(
        video,
        sound,
        ['-b:v', '50k', ...options.split(' '), '-hls_segment_type', segments, 'index.m3u8'],
        { cwd },
      );
      await until(
        () => existsSync(join(cwd, playlist)) && /^[^#\n]/m.test(readFileSync(join(cwd, playlist), 'utf8')),
      );
      const { url } = await serve(({ request, response }) =>
        response.end(readFileSync(join(cwd, request.url))),
      );
      const source =
        index % 2 ? url.replace('live', playlist) : `${server.origin}/files/hls${index}/${playlist}`;
      return expectToPlay(source, context, { format: 'hls', video, sound });
    }),
  );
});
