// What only a browser has: WebCodecs, Media Source, Web Audio, displays and CORS. test/live has the rest.
import { capture, Display, FrameSink, LiveStream, unlockAudio } from 'framepipe';
import { expect, onTestFinished, test } from 'vitest';
import { fewDecoders } from '../devices/profiles/few-decoders.js';
import { expectError } from '../support/graph.js';
import { numberOf } from '../support/numbered.js';
import { click, createCanvas, liveStream, mount, setUp } from '../support/page.js';
import { refuseSound } from '../support/refused-sound.js';
import { spyOn, stubGlobal, without } from '../support/stubs.js';
import { event, until } from '../support/waiting.js';

const [RATE, BEEP_AT] = [25, 0.4];

async function open(served, options = {}) {
  const { context } = setUp();
  const { url } = await liveStream({ seconds: 20, ...served });
  return LiveStream.open(options.socket ? url.replace('http', 'ws') : url, { context, muted: true });
}

/** Each frame has the number that goes with its time. */
async function expectNumberedFrames(stream, slack) {
  const frames = [];
  stream.pipe(new FrameSink()).on('frame', ({ data, codedWidth, codedHeight, timestamp }) => {
    frames.push([numberOf({ data, width: codedWidth, height: codedHeight }), timestamp / 1e6]);
  });
  await until(() => frames.length > 20 && frames.at(-1)[0] > RATE);
  // Two B-frames put the first picture at 0.08 s.
  for (const [number, time] of frames.filter(([, time]) => time < 19))
    expect(Math.abs(number - Math.round((time - 0.08) * RATE))).toBeLessThanOrEqual(slack);
}

/** Each beep is queued for the moment at which the clock reaches its frame. */
async function expectBeepsInStep(stream) {
  await click();
  const beeps = [];
  const { start } = AudioBufferSourceNode.prototype;
  let loudUntil = 0;
  spyOn(AudioBufferSourceNode.prototype, 'start').mockImplementation(function (when, offset) {
    const { buffer, context } = this;
    const onset = buffer.getChannelData(0).findIndex((level) => Math.abs(level) > 0.1);
    const at = when - offset + onset / buffer.sampleRate;
    const heardIn = at - context.currentTime + context.outputLatency;
    if (onset >= 0 && at > loudUntil) beeps.push((stream.session.position + heardIn - 0.08) % 1);
    if (onset >= 0) loudUntil = at + 0.5;
    start.call(this, when, offset);
  });
  const context = stream.soundPort.bus.context;
  const analyser = new AnalyserNode(context, { fftSize: 32768 });
  context.createMediaStreamSource(new MediaStream([stream.audioTrack])).connect(analyser);
  const levels = new Float32Array(analyser.fftSize);
  await until(() => (analyser.getFloatTimeDomainData(levels), levels.some((level) => level > 0.2)));
  // The first may have been joined half way, and a busy machine may cut others short.
  await until(() => beeps.slice(1).some((time) => Math.abs(time - BEEP_AT) < 0.06));
  expect(stream.soundBlocked).toBe(false);
}

test('plays H.264 and AAC over a socket with WebCodecs', async () => {
  const stream = await open({ sound: 'aac' }, { socket: true });
  await Promise.all([expectNumberedFrames(stream, 0), expectBeepsInStep(stream)]);
  expect(stream.stats.decoder).toBe('native');
});

test('plays them with no WebCodecs, as on plain HTTP', async () => {
  without('VideoDecoder', 'AudioDecoder');
  const stream = await open({ sound: 'aac' });
  // An element may have moved on by the time that it is read.
  await Promise.all([expectNumberedFrames(stream, RATE), expectBeepsInStep(stream)]);
  expect(stream.stats.decoder).toBe('element');
});

test('plays H.265 and G.711', async () => {
  const stream = await open({ h265: true });
  const decoder = await until(async () => numberOf(await capture(stream)) > 10 && stream.stats.decoder);
  expect(['native', 'wasm']).toContain(decoder);
  stream.dispose();
  await expectBeepsInStep(await open({ sound: 'alaw' }));
});

test('stops decoding while its display is out of view', async () => {
  const stream = await open({});
  const canvas = mount(createCanvas(64, 48));
  const display = stream.pipe(new Display(canvas));
  onTestFinished(() => display.dispose());
  await until(() => stream.time > 1.5 && stream.stats.decoder);
  canvas.style = 'position: fixed; top: -5000px';
  await until(() => !stream.stats.decoder);
  const { time } = stream;
  canvas.style = '';
  await until(() => stream.time > time && stream.stats.decoder);
});

test('rests in a hidden tab, and comes back at the present', async () => {
  const stream = await open({});
  const display = stream.pipe(new Display(mount(createCanvas(64, 48))));
  onTestFinished(() => display.dispose());
  const hidden = spyOn(document, 'hidden', 'get').mockReturnValue(true);
  await until(() => !stream.stats.decoder);
  const due = await until(() => stream.session.position > stream.time + 1.5 && stream.session.position);
  hidden.mockRestore();
  await until(() => stream.time > due && stream.state === 'playing');
});

test('a tile falls back when the hardware has no decoder left', async () => {
  stubGlobal('VideoDecoder', VideoDecoder);
  fewDecoders();
  const first = await open({});
  first.pipe(new FrameSink());
  const second = await open({});
  await expectNumberedFrames(second, RATE);
  expect([first.stats.decoder, second.stats.decoder]).toEqual(['native', 'element']);
});

test('says when its sound is refused, and is heard once that is unlocked', async () => {
  const { allow } = await refuseSound();
  const stream = await open({ sound: 'aac' });
  stream.muted = false;
  await event(stream, 'soundblocked');
  expect(stream.soundBlocked).toBe(true);
  const started = spyOn(AudioBufferSourceNode.prototype, 'start');
  allow();
  unlockAudio();
  await until(() => !stream.soundBlocked && started.mock.calls.length);
});

test('is shown again after a lost context, even if it was asleep', async () => {
  const stream = await open({});
  await until(() => !stream.stats.decoder);
  stream.context.gpu.device.gl.getExtension('WEBGL_lose_context').loseContext();
  await event(stream.context, 'restored');
  const display = stream.pipe(new Display(mount(createCanvas(64, 48))));
  onTestFinished(() => display.dispose());
  await event(display, 'frame');
});

test('names missing CORS as the cause', () =>
  expectError(() => open({ cors: false }), 'BLOCKED_ORIGIN', /Access-Control-Allow-Origin/));

test('it plays in a worker', async () => {
  const { url } = await liveStream({ seconds: 20, format: 'flv' });
  const worker = new Worker(new URL('../support/live-worker.js', import.meta.url), { type: 'module' });
  onTestFinished(() => worker.terminate());
  const frames = [];
  worker.onmessage = ({ data }) => frames.push(data);
  worker.postMessage(url);
  await until(() => frames.length > 5 || frames[0]?.error);
  expect(frames[0].error).toBeUndefined();
  for (const { data, codedWidth: width, codedHeight: height, timestamp } of frames.slice(0, 5))
    expect(numberOf({ data, width, height })).toBe(Math.round((timestamp / 1e6 - 0.08) * RATE));
});
