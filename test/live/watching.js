// Opens live streams in Node, and checks what they show.
import { FrameSink, LiveStream } from 'framepipe';
import { expect, onTestFinished } from 'vitest';
import { numberOf, onsetsOf } from '../support/numbered.js';
import { serveStream } from '../support/stream-servers.js';
import { BEEP_AT, RATE } from '../support/streams.js';
import { until } from '../support/waiting.js';
import { decodeFrames, decodeSound, saved } from '../support/written.js';

/** A server that lasts for one test. */
export async function serve(answer) {
  const server = await serveStream(answer);
  onTestFinished(server.close);
  return server;
}

/** Opens a stream, and notes each frame's number and each change of state. */
export async function watch(source, options) {
  const stream = await LiveStream.open(source, options);
  onTestFinished(() => stream.dispose());
  const [frames, states] = [[], []];
  stream.on('state', (state) => states.push(state));
  const sink = stream
    .pipe(new FrameSink())
    .on('frame', ({ data, codedWidth: width, codedHeight: height, timestamp }) => {
      frames.push({ number: numberOf({ data, width, height }), time: timestamp / 1e6, width });
    });
  const reach = (number) => until(() => frames.at(-1)?.number >= number);
  const more = (count) => ((goal) => until(() => frames.length >= goal))(frames.length + count);
  return { stream, sink, frames, states, reach, more };
}

export function expectRising(values) {
  expect(values.length).toBeGreaterThan(1);
  expect(values).toEqual([...new Set(values)].sort((a, b) => a - b));
}

/** Each frame has the time that goes with its number. Numbers may repeat after `period`. */
export function expectOnTime(frames, period = 2 ** 16) {
  expectRising(frames.map(({ time }) => time));
  const [first] = frames;
  const expected = frames.map(({ time }) => (first.number + Math.round((time - first.time) * RATE)) % period);
  expect(frames.map(({ number }) => number)).toEqual(expected);
}

/** By ffmpeg's reading: no frame is missing, and each beep comes with its frame. Gives the frames' numbers. */
export async function expectWholeRecording(blob, { hasSound, period = 2 ** 16 } = {}) {
  const path = await saved(blob);
  const numbers = decodeFrames(path).map((frame) => numberOf(frame));
  // It may end before the B-frames that go between its last pictures.
  const whole = numbers.slice(0, -2);
  expect(whole).toEqual(whole.map((_, index) => (numbers[0] + index) % period));
  if (!hasSound) return numbers;
  const onsets = onsetsOf(decodeSound(path)).filter((time) => time > 0.1);
  expect(onsets.length).toBeGreaterThan(0);
  for (const time of onsets) expect(Math.abs(((numbers[0] / RATE + time) % 1) - BEEP_AT)).toBeLessThan(0.045);
  return numbers;
}
