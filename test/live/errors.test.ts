import { LiveStream } from 'framepipe';
import { expect, test } from 'vitest';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { CONTAINER, FLV_HEADER, flvPieces, numberedInput, streamOf, tagsOf } from '../support/streams.js';
import { stubGlobal } from '../support/stubs.js';
import { event, until } from '../support/waiting.js';
import { serve, watch } from './watching.js';

const status = (code) => (viewer) => viewer.response.writeHead(code).end();
const whole = (bytes) => (viewer) => viewer.response.end(bytes());
const endless = (bytes) => (viewer) => viewer.send(bytes());
const encoded = (codec, format) => () =>
  ffmpeg([[...numberedInput(), '-t', '1', '-c:v', codec, ...CONTAINER[format], 'out']]);
const short = (options?) => () => streamOf({ seconds: 1, ...options });
const mp4Header = () =>
  ((bytes) => bytes.subarray(0, bytes.indexOf('moof') - 4))(short({ format: 'fmp4' })());

test.for([
  ['a 401', status(401), 'LOAD_FAILED', /answered 401.*token/],
  ['a 404', status(404), 'LOAD_FAILED', /answered 404.*published/],
  ['a 503, three times', status(503), 'LOAD_FAILED', /answered 503/, 3],
  ['a web page', whole(() => '\ufeff\n<!DOCTYPE html><p>Log in'), 'LOAD_FAILED', /web page.*login/],
  ['JSON', whole(() => '{"code":-1,"msg":"no"}'), 'LOAD_FAILED', /JSON/],
  ['noise', endless(() => Buffer.alloc(2 ** 23 + 9, 7)), 'UNSUPPORTED', /no known format/],
  ['Sorenson in FLV', endless(encoded('flv1', 'flv')), 'UNSUPPORTED', /FLV codec 2.*H\.264 or H\.265/],
  ['MPEG-2 in MPEG-TS', endless(encoded('mpeg2video', 'mpegts')), 'UNSUPPORTED', /MPEG-2.*H\.264/],
  ['VP9 in MP4', endless(encoded('libvpx-vp9', 'fmp4')), 'UNSUPPORTED', /vp09/],
  ['an FLV file', whole(short()), 'UNSUPPORTED', /Movie\.open/],
  ['a plain MP4', endless(short({ container: ['-f', 'mp4'] })), 'UNSUPPORTED', /Movie\.open/],
  ['WebM', endless(short({ container: ['-f', 'matroska'] })), 'UNSUPPORTED', /Movie\.open/],
  [
    'a huge tag',
    endless(() => Buffer.concat([FLV_HEADER, Buffer.from('09ffffff000000000000001701', 'hex')])),
    'TOO_LARGE',
    /tag of over 8 MiB/,
  ],
  [
    'a huge box',
    endless(() => Buffer.concat([mp4Header(), Buffer.from('\x7f\0\0\0mdat')])),
    'TOO_LARGE',
    /box of over 32 MiB/,
  ],
] as const)('%s is refused, with no secret in the message', async ([, answer, code, message, tries = 1]) => {
  const { context } = await setUp();
  const { url, viewers } = await serve(answer);
  const opening = LiveStream.open(`${url.replace('//', '//admin:hunter2@')}?token=hunter2`, { context });
  await expectError(() => opening, code, message);
  const error = await opening.catch((error) => error);
  expect(`${error.message} ${error.cause}`).not.toMatch(/hunter2|admin/);
  expect(viewers).toHaveLength(tries);
  await until(() => viewers.every(({ isGone }) => isGone));
});

test('what can never work is refused before any request', async () => {
  const { context } = await setUp();
  const { url, socketUrl, viewers } = await serve(status(404));
  const open = (source, options?) => () => LiveStream.open(source, { context, ...options });
  for (const scheme of ['rtsp', 'rtmp'])
    await expectError(open(url.replace('http://', `${scheme}://a:b@`)), 'UNSUPPORTED', /^[^@]*media server/);
  await expectError(open('clip.mp4'), 'INVALID_ARGUMENT', /Movie\.open/);
  await expectError(open(new Blob([])), 'INVALID_ARGUMENT', /Movie\.open/);
  await expectError(open(url, { latancy: 1 }), 'INVALID_ARGUMENT', /latancy/);
  await expectError(open(url, { headers: { a: 'secret\nb' } }), 'INVALID_ARGUMENT', /^(?!.*secret)/s);
  await expectError(open(socketUrl, { headers: { a: 'b' } }), 'INVALID_ARGUMENT', /query/);
  await expectError(open(url, { signal: AbortSignal.abort() }), 'ABORTED', /signal/);
  expect(viewers).toEqual([]);
});

test('an https page is told that it may not read plain http', async () => {
  const { checkAddress } = await import('../../src/media/live/net/address.js');
  stubGlobal('location', new URL('https://console.example/'));
  for (const url of ['http://camera.example/a.flv?key=1', 'ws://camera.example/a.flv'])
    await expectError(
      () => checkAddress(url),
      'BLOCKED_ORIGIN',
      /a\.flv\. Serve the stream over https or wss/,
    );
  expect(checkAddress('http://127.0.0.1/a.flv').host).toBe('127.0.0.1');
});

test('a server that sends no picture times out, and an abort or a disposed context hangs up', async () => {
  const { context } = await setUp();
  const { url, viewers } = await serve(endless(() => FLV_HEADER));
  await expectError(() => LiveStream.open(url, { context, stallTimeout: 0.2 }), 'TIMED_OUT', /no picture/);
  const stopper = new AbortController();
  for (const [stop, code] of [
    [() => stopper.abort(), 'ABORTED'],
    [() => context.dispose(), 'DISPOSED'],
  ] as const) {
    const tag = `?${code}`;
    const opening = LiveStream.open(url + tag, {
      context,
      signal: code === 'ABORTED' ? stopper.signal : undefined,
    });
    await until(() => viewers.at(-1)?.request.url.endsWith(tag));
    stop();
    await expectError(() => opening, code, /./);
  }
  await until(() => viewers.every(({ isGone }) => isGone));
});

test('headers and a password reach the server, and unknown sound leaves the picture playing', async () => {
  const { context } = await setUp();
  const speex = (tag) => (tag.type === 8 ? { ...tag, body: Buffer.of(0xb2, 1, 2) } : tag);
  const pieces = flvPieces(tagsOf(streamOf({ sound: 'aac', seconds: 20 })), speex);
  const { url, viewers } = await serve((viewer) => viewer.play(pieces, { from: 0.5 }));
  const { stream, more } = await watch(url.replace('//', '//me:p%40ss@'), {
    context,
    headers: { 'X-Key': '7' },
  });
  expect(await event(stream, 'error')).toMatchObject({
    code: 'UNSUPPORTED',
    message: /sound is FLV codec 11/,
  });
  await more(3);
  expect(viewers[0].request.headers).toMatchObject({
    'x-key': '7',
    authorization: `Basic ${btoa('me:p@ss')}`,
  });
});
