// A server of our own stalls, cuts, jitters, loses bytes and changes its mind.
import { capture, LiveStream } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { setUp } from '../support/headless.js';
import { random } from '../support/images.js';
import { numberOf } from '../support/numbered.js';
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
import { event, nextTask, until } from '../support/waiting.js';
import { expectOnTime, expectRising, expectWholeRecording, serve, watch } from './watching.js';

const plain = () => tagsOf(streamOf({ sound: 'aac' }));
const numbersIn = (frames) => frames.map(({ number }) => number);
const upTo = (tags, time) => tags.filter((tag) => tag.time < time);
const later = (tags, by) => tags.map((tag) => ({ ...tag, time: tag.time + by }));

async function play(answer, options = {}) {
  const { context, errors } = await setUp();
  const server = await serve(answer);
  return { server, context, errors, ...(await watch(server.url, { context, ...options })) };
}

describe('the buffer', () => {
  test('shows no frame before its time, however early jitter lets it come', async () => {
    const [next, pieces] = [random(1), flvPieces(plain())];
    let start;
    const { stream, frames, reach } = await play(
      (viewer) => {
        start = performance.now();
        return viewer.play(pieces, { before: () => next() < 0.05 && nextTask(250 * next()) });
      },
      { latency: 0.6 },
    );
    const ages = [];
    stream.on('frame', ({ time }) => ages.push((performance.now() - start) / 1e3 - time));
    await reach(50);
    expectOnTime(frames);
    expect(Math.min(...ages)).toBeGreaterThan(0.55);
    expect(stream.stats.bitrate).toBeGreaterThan(5000);
    expect(stream.stats.frameRate).toBeGreaterThan(0);
  });

  test('says that it has stalled, and then leaves out what is late', async () => {
    const pieces = flvPieces(plain());
    let resume;
    const gate = new Promise((resolve) => (resume = resolve));
    const { stream, frames, states, reach } = await play((viewer) =>
      viewer.play(pieces, { before: ({ time }) => time > 1 && gate }),
    );
    await until(() => stream.state === 'stalled' && stream.time > 0.8);
    await nextTask(1000);
    resume();
    await reach(75);
    expectOnTime(frames);
    expect(states.join()).toContain('stalled,playing');
    expect(frames.filter(({ number }) => number > 28 && number < 70).length).toBeLessThan(21);
    expect(stream.stats.dropped).toBeGreaterThan(20);
    await until(() => stream.stats.delay < 0.6);
  });

  test('runs on through timestamps that jump either way and wrap, with its sound in step', async () => {
    const shifts = [2 ** 32 - 500, 3_600_000, 0];
    const shifted = (tag) => ({
      ...tag,
      time: (tag.time + shifts[Math.min(2, Math.floor(tag.time / 1000))]) % 2 ** 32,
    });
    const pieces = flvPieces(plain(), shifted);
    const { stream, frames, reach } = await play((viewer) => viewer.play(pieces));
    const recording = stream.record({ last: 10 });
    await reach(65);
    expectRising(numbersIn(frames));
    expectRising(frames.map(({ time }) => time));
    expect(frames.at(-1).time - frames[0].time).toBeLessThan(30);
    expect(await expectWholeRecording((await recording.finish())[0])).toContain(60);
  });

  test('follows a change of size and of codec, and records a file for each', async () => {
    const wide = tagsOf(streamOf({ size: '128x48', first: 1000, seconds: 1 }));
    const h265 = repeated('h265-aac.flv', 15).map(asCodec12);
    const pieces = flvPieces([
      ...tagsOf(streamOf({ first: 500, seconds: 1 })),
      ...later(wide, 1000),
      ...later(h265, 2000),
    ]);
    const { stream, frames } = await play((viewer) => viewer.play(pieces));
    const recording = stream.record({ last: 10 });
    await until(() => frames.filter(({ number }) => number < 50).length > 5);
    for (const { number, width } of frames) expect(width).toBe(number >= 1000 ? 128 : 64);
    expect(stream.stats.videoCodec).toMatch(/^hev1/);
    const files = await recording.finish();
    const firsts = [];
    for (const file of files)
      firsts.push((await expectWholeRecording(file, { period: firsts[1] ? 50 : 2 ** 16 }))[0]);
    expect(firsts).toEqual([500, 1000, 0]);
  });

  test('starts at a key picture, and does not wait for sound that the header promised', async () => {
    const tags = tagsOf(streamOf()).filter(({ time, body }) => !body[1] || time > 300);
    const pieces = flvPieces(tags);
    const { stream, frames, more } = await play((viewer) => viewer.play(pieces, { from: 1.2 }));
    await more(5);
    expect(frames[0].number).toBeGreaterThanOrEqual(RATE);
    expectOnTime(frames);
    expect(stream.hasAudio).toBe(false);
  });

  test('shows no wrong frame when bytes are lost and chunks are split anywhere', async () => {
    const { context } = await setUp();
    const check = async ([format, pieces]) => {
      const next = random(2);
      const victim = pieces.find(({ time }) => time > 0.7);
      const damaged = pieces.flatMap(({ time, bytes }) => {
        const kept = bytes === victim.bytes ? bytes.subarray(0, -5) : bytes;
        const cut = Math.floor(next() * kept.length);
        return [kept.subarray(0, cut), kept.subarray(cut)].map((part) => ({ time, bytes: part }));
      });
      const { url } = await serve((viewer) => viewer.play(damaged));
      const { stream, frames, reach } = await watch(url, { context });
      await reach(55);
      expectOnTime(frames);
      expect(stream.stats).toMatchObject({ format, reconnections: 0 });
    };
    const cases = [
      ['flv', flvPieces(tagsOf(streamOf()))],
      ['mpegts', piecesOf(streamOf({ format: 'mpegts' }))],
    ];
    await Promise.all(cases.map(check));
  });
});

describe('reconnection', () => {
  test('comes back after a cut, a 404 and a silence, with ever longer pauses', async () => {
    const [first, second] = [flvPieces(upTo(plain(), 600)), flvPieces(tagsOf(streamOf({ first: 1000 })))];
    const { server, stream, frames, states, reach } = await play(
      async (viewer, index) => {
        if (index === 0) await viewer.play(first).then(viewer.cut);
        if (index === 1) viewer.response.writeHead(404).end();
        if (index === 2) viewer.send(first[0].bytes);
        if (index >= 3) await viewer.play(second);
      },
      { stallTimeout: 2 },
    );
    await reach(1005);
    expect(states.join()).toContain('connecting,playing');
    expectRising(frames.map(({ time }) => time));
    expect(stream.stats.reconnections).toBeGreaterThanOrEqual(3);
    const [, one, two, three] = server.viewers;
    expect(two.at - one.at).toBeGreaterThan(370);
    expect(three.at - two.at).toBeGreaterThan(2700);
    expect(two.isGone).toBe(true);
    stream.dispose();
    await until(() => three.isGone);
  });

  test('gives up, with the reason, once a stream that has played is refused eight times', async () => {
    const server = await serve((viewer, index) =>
      index
        ? viewer.response.writeHead(401).end()
        : viewer.play(flvPieces(upTo(plain(), 600))).then(viewer.cut),
    );
    const { context } = await setUp();
    const { stream } = await watch(server.url, { context });
    const error = await event(stream, 'error');
    await until(() => stream.state === 'ended');
    expect([error.code, error.message, server.viewers.length]).toEqual([
      'LOAD_FAILED',
      expect.stringContaining('401'),
      9,
    ]);
  });

  test('without it, or with no URL, the stream plays to its last frame and ends', async () => {
    const { context } = await setUp();
    const tags = tagsOf(streamOf({ seconds: 1 }));
    const server = await serve((viewer) => viewer.play(flvPieces(tags)).then(viewer.end));
    for (const source of [server.url, new Blob([flvOf(tags)]).stream()]) {
      const { stream } = await watch(source, { context, reconnect: false });
      await until(() => stream.state === 'ended');
      expect(numberOf(await capture(stream))).toBe(RATE - 1);
    }
    expect(server.viewers).toHaveLength(1);
  });
});

describe('a stream that nothing watches', () => {
  /** Puts a message with its frame's time in each picture. */
  function withSei(tag) {
    if (tag.type !== 9 || tag.body[1] !== 1) return tag;
    const text = Buffer.from(`\0\0\x01${tag.time + tag.body.readIntBE(2, 3)}`);
    const unit = Buffer.from([
      6,
      5,
      16 + text.length,
      ...Array(16).fill(0xab),
      0,
      0,
      3,
      ...text.subarray(2),
      0x80,
    ]);
    const body = Buffer.concat([
      tag.body.subarray(0, 5),
      Buffer.of(0, 0, 0, unit.length),
      unit,
      tag.body.subarray(5),
    ]);
    return { ...tag, body };
  }

  test('decodes nothing, while its events and recordings go on, until a capture wakes it', async () => {
    const pieces = flvPieces(plain(), withSei);
    const { context } = await setUp();
    const stream = await LiveStream.open((await serve((viewer) => viewer.play(pieces))).url, {
      context,
      history: 1,
    });
    const messages = [];
    stream.on('sei', (message) => message.uuid === 'ab'.repeat(16) && messages.push(message));
    await until(() => !stream.stats.decoder);
    const asleepAt = stream.time;
    await until(() => messages.at(-1)?.time > asleepAt + 2);
    expect(stream.time).toBe(asleepAt);
    await until(() => stream.state === 'playing');
    for (const { time, type, data } of messages)
      expect([type, new TextDecoder().decode(data)]).toEqual([5, `\0\0\x01${Math.round(time * 1e3)}`]);
    expectRising(messages.map(({ time }) => time));

    const due = Math.round((messages.at(-1).time - 0.08) * RATE);
    const recording = stream.record({ last: 30 });
    expect(numberOf(await capture(stream))).toBeGreaterThanOrEqual(due);
    stream.dispose();
    const numbers = await expectWholeRecording((await recording.finish())[0], { hasSound: true });
    expect(numbers[0]).toBeGreaterThan(0);
    expect(numbers[0]).toBeLessThanOrEqual(due - RATE);
  });
});
