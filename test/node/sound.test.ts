import { keyframes, Mixer, Movie, Scene, Sound, Transition } from 'framepipe';
import { describe, expect, test } from 'vitest';
import {
  amplitudeOf,
  beepingClip,
  bufferOf,
  CHORD,
  errorOf,
  mixDown,
  peakOf,
  sine,
} from '../support/beeps.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat } from '../support/images.js';
import { onsetsOf, upTo } from '../support/numbered.js';
import { manualClock } from '../support/stubs.js';
import { event } from '../support/waiting.js';
import { saved } from '../support/written.js';

const BEEPS = "aevalsrc='0.5*sin(5000*t)*between(mod(t,1),0.5,0.6)':d=3:s=44100";
const beeps = (file, ...options) => ffmpeg([['-f', 'lavfi', '-i', BEEPS, ...options, file]]);

async function mixerOf() {
  const tools = await setUp();
  const { context } = tools;
  const mixer = new Mixer({ context });
  const add = async (source, options) => mixer.add(await Sound.open(source, { context }), options);
  return { ...tools, mixer, add };
}

describe('Sound', () => {
  test('opens each format, with its sound in its place', async () => {
    const { mixer, add } = await mixerOf();
    // Raw AAC has nowhere to say how long its encoder's delay is: 1024 samples.
    const files = {
      'a.mp3': 0,
      'a.m4a': 0,
      'a.aac': 0.023,
      'a.wav': 0,
      'a.flac': 0,
      'a.ogg': 0,
      'a.opus': 0,
    };
    const found = {};
    for (const [file, delay] of Object.entries(files)) {
      const channel = await add(await saved(beeps(file)));
      const onsets = onsetsOf(await mixDown(mixer, 3, { sampleRate: 8000 }));
      found[file] = [channel.source.duration, ...onsets.map((time) => time - delay)];
      channel.source.dispose();
    }
    const expected = [expect.closeTo(3, 0.8), ...[0.5, 1.5, 2.5].map((time) => expect.closeTo(time, 2))];
    expect(found).toEqual(Object.fromEntries(Object.keys(files).map((file) => [file, expected])));
    expect(mixer.channels).toEqual([]);
  });

  test('names what is wrong with a file or a call', async () => {
    const { context } = await setUp();
    const open = (source, options) => () => Sound.open(source, { context, ...options });
    const silent = ffmpeg(...beepingClip(3, { options: ['-an'] }));
    await expectError(open(silent), 'DECODE_FAILED', /has no sound/);
    await expectError(open(new Blob([])), 'DECODE_FAILED', /is empty/);
    await expectError(open(new Blob(['<html>Not found</html>'])), 'DECODE_FAILED', /not an audio file/);
    await expectError(open(beeps('a.m4a').subarray(0, 4000)), 'DECODE_FAILED', /./);
    await expectError(open('no-such-file.mp3'), 'LOAD_FAILED', /no-such-file/);
    await expectError(open(42), 'INVALID_ARGUMENT', /Sound.open was given 42/);
    await expectError(open(silent, { loop: true }), 'INVALID_ARGUMENT', /no 'loop'/);
    await expectError(open(silent, { signal: AbortSignal.abort() }), 'ABORTED', /aborted/);
    const movie = await Movie.open(silent, { context });
    await expectError(() => new Mixer({ context }).add(movie), 'INVALID_ARGUMENT', /Movie has no sound/);
    expect(movie.audioTrack).toBeUndefined();
  });

  test("has a movie's transport", async () => {
    const { context } = await setUp();
    const sound = await Sound.open(bufferOf(2, sine(440)), { context });
    const clock = manualClock();
    const after = (seconds) => ((clock.seconds += seconds), sound.time);
    await sound.play();
    expect([after(0.5), sound.paused]).toEqual([0.5, false]);
    Object.assign(sound, { playbackRate: 2, loop: true });
    expect(after(1)).toBe(0.5);
    await sound.seek(1.5);
    sound.pause();
    expect([after(1), sound.paused]).toEqual([1.5, true]);
    sound.loop = false;
    await Promise.all([event(sound, 'ended'), sound.play(), after(1)]);
    expect([sound.time, sound.paused]).toEqual([2, true]);
    await expectError(() => sound.seek('1'), 'INVALID_ARGUMENT', /time/);
    await expectError(() => sound.audioTrack, 'UNSUPPORTED', /Web Audio/);
    context.dispose();
    await expectError(() => sound.play(), 'DISPOSED', /Sound/);
  });
});

describe('Mixer', () => {
  test('sums files of any rate, each at its volume and delay', async () => {
    const { mixer, add } = await mixerOf();
    for (const { commands, options } of CHORD) await add(ffmpeg(commands), options);
    const mix = await mixDown(mixer, 1.5);
    const sum = (time) => CHORD.reduce((total, { sampleAt }) => total + sampleAt(time), 0);
    expect(errorOf(mix.subarray(0, 12000), sum)).toBeLessThan(2e-4);
    expect(errorOf(mix.subarray(12000), (time) => sum(time + 0.25))).toBeLessThan(2e-4);
  });

  test('a delay follows its keyframes', async () => {
    const { mixer, add } = await mixerOf();
    const delay = keyframes([
      { time: 0, value: 0.1, easing: 'step-end' },
      { time: 0.3, value: 0.2 },
    ]);
    await add(
      bufferOf(1, (time) => time / 2),
      { delay },
    );
    const mix = await mixDown(mixer, 1);
    const heard = [0.05, 0.25, 0.8].map((time) => 2 * mix[time * 48000]);
    expect(heard).toEqual([0, 0.15, 0.6].map((time) => expect.closeTo(time, 3)));
    await expectError(
      () => mixer.channels[0].set({ delay: keyframes([{ time: 0, value: 121 }]) }),
      'INVALID_PARAMETER',
      /delay\.keyframes\[0\]/,
    );
  });

  test('resampling keeps the treble, and lets nothing fold over', async () => {
    const { mixer, add } = await mixerOf();
    await add(bufferOf(0.3, sine(16000), { sampleRate: 44100 }));
    await add(bufferOf(0.3, sine(30000), { sampleRate: 96000 }));
    expect(errorOf(await mixDown(mixer, 0.25), sine(16000))).toBeLessThan(0.25e-3);
  });

  test('three rates are still in step after ten minutes', async () => {
    const { mixer, add } = await mixerOf();
    const beep = (time) => (time < 0.05) * 0.5 * Math.cos(2000 * time);
    for (const [index, sampleRate] of [4410, 8000, 7350].entries())
      (await add(bufferOf(30, beep, { sampleRate }), { delay: 10 * index + 1 })).source.loop = true;
    const mix = await mixDown(mixer, 600, { sampleRate: 8000 });
    const onsets = upTo(60).flatMap((index) => onsetsOf(mix.subarray(80000 * index, 80000 * index + 16000)));
    expect(onsets).toEqual(Array(60).fill(expect.closeTo(1, 3)));
  });

  test('keeps sides apart, and loops with no seam', async () => {
    const { mixer, add } = await mixerOf();
    const left = (time, channel) => (channel ? 0 : sine(440)(time));
    (await add(bufferOf(0.1, left, { sampleRate: 44100 }))).source.loop = true;
    expect(errorOf(await mixDown(mixer, 1), sine(440))).toBeLessThan(1e-4);
    expect(peakOf(await mixDown(mixer, 0.2, { channel: 1 }))).toBe(0);
  });

  test('a sum that is too loud is turned down, not clipped, and comes back', async () => {
    const { mixer, add } = await mixerOf();
    await add(bufferOf(3, sine(200, 0.5)));
    await add(bufferOf(0.5, sine(200, 1)), { volume: 4, delay: 0.2 });
    const mix = await mixDown(mixer, 3);
    const loud = mix.subarray(14400, 28800);
    expect(peakOf(mix)).toBeLessThan(0.892);
    expect(amplitudeOf(loud, 200)).toBeGreaterThan(0.85);
    // Clipping would give a third harmonic of about 0.3.
    expect(amplitudeOf(loud, 600)).toBeLessThan(1e-3);
    expect(errorOf(mix.subarray(-9600), sine(200, 0.5))).toBeLessThan(1e-6);
  });

  test('a sample that is not a number costs only itself', async () => {
    const { mixer, add } = await mixerOf();
    await add(bufferOf(0.2, (time) => ({ 0: NaN, 0.005: Infinity })[time] ?? sine(440)(time)));
    const mix = await mixDown(mixer, 0.2);
    expect([mix.every(Number.isFinite), errorOf(mix, sine(440)) < 1e-6]).toEqual([true, true]);
  });

  test('mutes, fades, delays and removals do not click, and the meter follows', async () => {
    const { mixer, add } = await mixerOf();
    const channel = await add(bufferOf(5, sine(100, 0.5)));
    const levels = [];
    const steps = {
      10: () => channel.set({ muted: true }),
      20: () => channel.set({ muted: false }, { fade: 1 }),
      80: () => channel.set({ delay: 0.1025 }),
      100: () => channel.remove(),
    };
    const mix = await mixDown(mixer, 2.5, { each: () => steps[levels.push(channel.level)]?.() });
    // The sine's own steepest step is 0.0065.
    expect(peakOf(mix.subarray(1).map((sample, index) => sample - mix[index]))).toBeLessThan(0.015);
    expect([5, 15, 75, 105].map((block) => levels[block])).toEqual(
      [0.5, 0, 0.5, 0].map((peak) => ({
        peak: expect.closeTo(peak, 3),
        rms: expect.closeTo(peak * 0.707, 1),
      })),
    );
    expect(amplitudeOf(mix.subarray(21 * 1024 + 21600, 21 * 1024 + 26400), 100)).toBeCloseTo(0.25, 2);
    expect(peakOf(mix.subarray(105 * 1024))).toBe(0);
  });

  test("a volume's keyframes follow the output's time", async () => {
    const { mixer, add } = await mixerOf();
    const fadeIn = (value) =>
      keyframes([
        { time: 0, value: 0 },
        { time: 1, value },
      ]);
    const channel = await add(bufferOf(1, sine(440)), { volume: fadeIn(2) });
    expect(errorOf(await mixDown(mixer, 1), (time) => 2 * time * sine(440)(time))).toBeLessThan(1e-6);
    await expectError(() => channel.set({ volume: fadeIn(17) }), 'INVALID_PARAMETER', /volume/);
  });

  test("a transition fades its scenes' sound", async () => {
    const { context, mixer, add, feed } = await mixerOf();
    const [first, second] = upTo(2).map(() => feed(flat(4, 4, [0, 0, 0])));
    const scene = new Scene({ context, width: 4, height: 4 });
    scene.add(second);
    const transition = first.pipe(new Transition({ context, width: 4, height: 4 }));
    await add(bufferOf(1, sine(400)), { transition, scene: first });
    await add(bufferOf(1, sine(1000)), { transition, scene: second });
    const heard = async () => {
      const mix = await mixDown(mixer, 0.1);
      return [400, 1000].map((hertz) => Math.round(400 * amplitudeOf(mix, hertz)));
    };
    expect(await heard()).toEqual([100, 0]);
    void transition.switchTo(scene, { clock: 'manual' });
    transition.progress = 0.25;
    expect(await heard()).toEqual([75, 25]);
    transition.progress = 1;
    expect(await heard()).toEqual([0, 100]);
    await expectError(() => add(bufferOf(1, sine(1)), { transition }), 'INVALID_PARAMETER', /scene/);
  });

  test.for(['a.mp3', 'a.flac', 'a.wav'])(
    'a channel whose %s is cut short says so, and the others go on',
    async (file) => {
      const { mixer, add } = await mixerOf();
      const whole = beeps(file);
      const cut = await add(whole.subarray(0, whole.length / 2));
      await add(bufferOf(3, sine(440)));
      const [[error, channel], mix] = await Promise.all([
        new Promise((resolve) => mixer.on('error', (...args) => resolve(args))),
        mixDown(mixer, 3),
      ]);
      expect([error.code, channel === cut]).toEqual(['DECODE_FAILED', true]);
      expect(errorOf(mix.subarray(-24000), sine(440))).toBeLessThan(1e-6);
    },
  );

  test('takes another mixer, and refuses what it cannot mix', async () => {
    const { context, mixer, add } = await mixerOf();
    const channel = await add(bufferOf(1, sine(440)), { volume: 0.5 });
    const master = new Mixer({ context });
    master.add(mixer, { volume: 0.5 });
    expect(errorOf(await mixDown(master, 0.5), sine(440, 1 / 16))).toBeLessThan(1e-6);
    await expectError(() => mixer.add(master), 'CYCLE', /inside itself/);
    await expectError(() => mixer.add('song.mp3'), 'INVALID_ARGUMENT', /Pass a Sound/);
    await expectError(() => channel.set({ volume: -1 }), 'INVALID_PARAMETER', /volume/);
    await expectError(() => channel.set({ pan: 1 }), 'INVALID_PARAMETER', /no 'pan'/);
    await expectError(() => new Mixer({ context, rate: 1 }), 'INVALID_ARGUMENT', /no 'rate'/);
    await expectError(() => mixer.blocks({}).next(), 'INVALID_ARGUMENT', /duration/);
    expect([channel.params.volume, mixer.channels.length]).toEqual([0.5, 1]);
    mixer.dispose();
    expect([channel.removed, channel.source.disposed, master.channels]).toEqual([true, false, []]);
  });
});
