import { capture, Movie, unlockAudio, VideoSource } from 'framepipe';
import { VideoSampleSink } from 'mediabunny';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { commands } from 'vitest/browser';
import { isWebKitGtk } from '../../src/media/webkit-gtk.js';
import { PictureTrack } from '../../src/media/movie/picture-track.js';
import { readsAudioData } from '../../src/media/sound/audio-data.js';
import {
  annexB,
  CODECS,
  expectExactFrames,
  expectTurningClip,
  numberedClip,
  numberOn,
  pattern,
  splitFrames,
  toRgba,
  TURNING,
  withEditLength,
  withPacketRuined,
  x265,
} from '../support/clips.js';
import { AWKWARD, expectAwkwardMovie, fixture, referenceOf } from '../support/awkward-movies.js';
import { maxDifference, psnr } from '../support/compare.js';
import { expectError, growth, recorder } from '../support/graph.js';
import { flat, letterF, levelsOf, turnClockwise } from '../support/images.js';
import { click, encodeMovie, ffmpeg, setUp } from '../support/page.js';
import { refuseSound } from '../support/refused-sound.js';
import { spyOn, stubGlobal } from '../support/stubs.js';
import { event, nextTask, until } from '../support/waiting.js';

const NO_AUDIO_DATA = 'Decoded sound cannot be read, so it is played by an <audio>.';
const PATIENT = { timeout: 60_000 };
const NUMBERED = { native: numberedClip(), element: numberedClip(), wasm: numberedClip(x265('crf=4')) };
const TONE = ['-f', 'lavfi', '-i', 'sine=r=48000:d=1'];
const withSound = numberedClip([], 'out.mp4', { inputs: TONE });

const clips = new Map();
const clip = (args) => clips.get(args) ?? clips.set(args, ffmpeg([args])).get(args);

async function openNumbered(decoder, args = NUMBERED[decoder]) {
  const { context, errors } = setUp();
  const movie = await Movie.open(new Blob([await clip(args)]), { context, decoder });
  const shown = [];
  movie.on('frame', ({ index }) => shown.push(index));
  return { context, errors, movie, shown };
}

async function serve(bytes, options) {
  const url = await commands.serveFile(bytes.toBase64(), options);
  onTestFinished(() => commands.stopServing(url));
  return url;
}

function withoutWebCodecs() {
  const { AudioDecoder, VideoDecoder } = globalThis;
  delete globalThis.AudioDecoder;
  delete globalThis.VideoDecoder;
  onTestFinished(() => void Object.assign(globalThis, { AudioDecoder, VideoDecoder }));
}

const isConverted = (movie) => /^(RGB|BGR)/.test(movie.transport.shown.init.format);

describe('a seek to any frame gives that frame', () => {
  async function check([extension, options], decoder) {
    const encode = pattern(options, `out.${extension}`);
    const movie = await Movie.open(await ffmpeg([encode]), { context: setUp().context });
    const decode = async (chroma) => splitFrames(await ffmpeg([encode, toRgba(`out.${extension}`, chroma)]));
    // A browser that keeps the planes to itself has spread their chroma in a way of its own.
    const ways = isConverted(movie) ? ['f=point:cin=center', undefined] : [undefined];
    const [first, references] = [await capture(movie), await Promise.all(ways.map(decode))];
    await expectExactFrames(movie, references.sort((a, b) => psnr(b[0], first) - psnr(a[0], first))[0]);
    if (decoder) expect(movie.decoder).toBe(decoder);
  }

  test.for(Object.keys(CODECS))('%s', (name) => check(CODECS[name]));

  test('through <video>, where WebCodecs is missing', async () => {
    withoutWebCodecs();
    await check(CODECS['H.264 with B-frames'], 'element');
  });
});

describe.for(Object.keys(NUMBERED))('playback by the %s decoder', (decoder) => {
  test('holds its first frame, plays to the end, and starts again', async () => {
    const { movie, shown } = await openNumbered(decoder);
    expect([movie.duration, movie.width, movie.paused, await numberOn(movie)]).toEqual([1, 32, true, 0]);
    movie.playbackRate = 4;
    for (let lap = 0; lap < 2; lap++) {
      await Promise.all([movie.play(), event(movie, 'ended')]);
      expect([await numberOn(movie), movie.paused]).toEqual([29, true]);
      // A busy machine may drop frames, but never the last, and never out of order.
      const frames = shown.splice(0);
      if (isConverted(movie) && frames.at(-2) === 29) frames.pop();
      expect(frames).toEqual([...new Set(frames)].sort((a, b) => a - b));
      expect(frames.includes(0)).toBe(lap === 1);
    }
  });

  test('pauses where it is, and steps either way', async () => {
    const { movie, shown } = await openNumbered(decoder);
    movie.loop = true;
    await movie.play();
    await event(movie, 'frame');
    movie.pause();
    const [seen, { index }] = [shown.length, movie];
    await nextTask(150);
    // A converted frame from an element is fetched once more.
    if (decoder === 'element' && isConverted(movie))
      await expect.poll(() => shown.slice(seen), PATIENT).toEqual([index]);
    else expect(shown.length).toBe(seen);
    expect([movie.index, await numberOn(movie)]).toEqual([index, index]);
    await movie.seek(0.5);
    await Promise.all([movie.step(), movie.step(), movie.step(-5)]);
    expect([movie.index, await numberOn(movie)]).toEqual([12, 12]);
  });

  test('case 28: fifty seeks at once all settle, the last wins, and none is black', async () => {
    const { movie } = await openNumbered(decoder);
    await movie.seek(17 / 30);
    expect(await numberOn(movie)).toBe(17);
    const pairs = [];
    movie.on('frame', ({ index }) => pairs.push([index, numberOn(movie)]));
    const seeks = [];
    for (let turn = 1; turn <= 50; turn++) {
      seeks.push(movie.seek((1 + ((turn * 7) % 29)) / 30));
      if (turn % 5 === 0) await nextTask();
    }
    await Promise.all(seeks);
    expect([movie.index, await numberOn(movie)]).toEqual([3, 3]);
    for (const [index, number] of pairs) expect(await number).toBe(index);
  });

  test('plays on after a seek, and dispose settles what is pending', async () => {
    const { movie } = await openNumbered(decoder);
    await movie.play();
    await Promise.all([movie.seek(0.8), event(movie, 'ended')]);
    const seek = movie.seek(0.4);
    movie.dispose();
    await expectError(() => seek, 'DISPOSED', /Movie/);
    await expectError(() => movie.play(), 'DISPOSED', /Movie/);
  });
});

describe('the clock', () => {
  /** Runs timers by hand, and lets the decoder catch up between them, so that the machine's speed is no matter. */
  function stopTime() {
    const realTimeout = setTimeout;
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: 0 });
    // WebKit's optimised code goes on using the real `performance` if that is replaced whole.
    spyOn(performance, 'now').mockImplementation(() => Date.now());
    onTestFinished(() => void vi.useRealTimers());
    return async (movie, until) => {
      while (!until()) {
        const backend = movie.backend.active;
        for (let next; next !== backend.stream?.next;) {
          next = backend.stream?.next;
          await next;
          await new Promise((resolve) => realTimeout(resolve));
        }
        vi.advanceTimersToNextTimer();
        await new Promise((resolve) => realTimeout(resolve));
      }
    };
  }

  test('case 27: twenty laps show every frame, and 29 → 0 takes one interval', async () => {
    const { context, movie, shown } = await openNumbered('native');
    const [times, numbers] = [[], []];
    movie.on('frame', ({ index }) => {
      times.push(performance.now());
      if (index === 0 || index === 29) numbers.push(numberOn(movie));
    });
    const run = stopTime();
    Object.assign(movie, { loop: true, playbackRate: 2 });
    await movie.play();
    await run(movie, () => shown.length >= 600);
    movie.pause();
    await vi.runOnlyPendingTimersAsync();
    const settled = Promise.all(numbers);
    let result;
    settled.then((all) => (result = all));
    await run(movie, () => result);
    expect(shown.slice(0, 600)).toEqual(Array.from({ length: 600 }, (_, at) => (at + 1) % 30));
    expect(times.filter((time, at) => Math.abs(time - times[0] - (at * 1000) / 60) > 2)).toEqual([]);
    expect(result.slice(0, 40).join()).toBe(Array(20).fill('29,0').join());
    expect(context.stats.texturesCreated).toBeLessThan(60);
  });

  test('when the decoder stalls, the clock waits for it and no frame is lost', async () => {
    const { movie, shown } = await openNumbered('native');
    const { reader } = movie.backend.active;
    const { frames } = reader;
    const run = stopTime();
    spyOn(reader, 'frames').mockImplementation(async function* (...range) {
      for await (const frame of frames.apply(reader, range)) {
        if (frame.index === 10) vi.advanceTimersByTime(2000);
        yield frame;
      }
    });
    movie.backend.active.release();
    await movie.play();
    await run(movie, () => movie.paused);
    expect(shown).toEqual(Array.from({ length: 29 }, (_, at) => at + 1));
  });

  test('frames whose time has passed are dropped', async () => {
    const { movie, shown } = await openNumbered('native');
    const run = stopTime();
    // The page is busy for half a second.
    movie.on('frame', ({ index }) => index === 5 && vi.advanceTimersByTime(510));
    await movie.play();
    await run(movie, () => movie.paused);
    expect(shown.filter((index) => index < 22)).toEqual([1, 2, 3, 4, 5, 6, 20, 21]);
  });
});

describe('sound', () => {
  function listen(output) {
    const analyser = new AnalyserNode(output);
    const { connect } = AudioNode.prototype;
    spyOn(AudioNode.prototype, 'connect').mockImplementation(function (target) {
      if (target === output.destination) connect.call(this, analyser);
      return connect.call(this, target);
    });
    return () => {
      const samples = new Float32Array(analyser.fftSize);
      analyser.getFloatTimeDomainData(samples);
      // ffmpeg's sine reaches an eighth of full scale.
      return Math.round(Math.max(...samples) * 80) / 10;
    };
  }

  test('when refused, the picture plays and says so; one unlock serves it and later movies', async ({
    skip,
  }) => {
    skip(!readsAudioData(), NO_AUDIO_DATA);
    const { output, allow } = await refuseSound();
    const level = listen(output);
    const { movie } = await openNumbered('native', withSound);
    movie.loop = true;
    await Promise.all([movie.play(), event(movie, 'soundblocked')]);
    await event(movie, 'frame');
    expect([movie.soundBlocked, movie.paused, movie.hasAudio]).toEqual([true, false, true]);

    allow();
    unlockAudio();
    await expect.poll(level, PATIENT).toBe(1);
    expect(movie.soundBlocked).toBe(false);
    movie.volume = 0.5;
    await expect.poll(level, PATIENT).toBe(0.5);
    movie.muted = true;
    await expect.poll(level, PATIENT).toBe(0);

    const later = (await openNumbered('native', withSound)).movie;
    Object.assign(later, { loop: true, muted: true });
    await later.play();
    later.muted = false;
    await expect.poll(level, PATIENT).toBe(1);
    later.pause();
    await expect.poll(level, PATIENT).toBe(0);
  });

  test('is queued with no gap across a loop, and the picture waits for it', async ({ skip }) => {
    skip(!readsAudioData(), NO_AUDIO_DATA);
    const { output, allow } = await refuseSound();
    allow();
    await output.resume();
    const start = spyOn(AudioBufferSourceNode.prototype, 'start');
    const { movie } = await openNumbered('native', withSound);
    await Promise.all([
      Object.assign(movie, { loop: true }).play(),
      expect.poll(() => start.mock.calls.length, PATIENT).toBeGreaterThan(70),
    ]);
    const pieces = start.mock.calls.map(([when, offset], at) => [
      when - offset,
      start.mock.contexts[at].buffer.duration,
    ]);
    const joined = pieces.slice(1).map(([when], at) => Math.abs(when - pieces[at][0] - pieces[at][1]) < 1e-6);
    // The last piece of a lap is the short one. A busy machine may restart the sound, but not at every joint.
    const lapEnds = joined.filter((_, at) => Math.abs(pieces[at][1] - 896 / 48000) < 1e-6);
    expect(lapEnds).toContain(true);
    expect(joined.filter(Boolean).length).toBeGreaterThan(60);

    // Sound that stands still, as on a stalled device, holds the picture's clock back.
    const frozenAt = output.currentTime;
    Object.defineProperty(output, 'currentTime', { value: frozenAt, configurable: true });
    onTestFinished(() => void delete output.currentTime);
    await nextTask(300);
    const { now } = movie.backend.active.current.playback.clock;
    await nextTask(600);
    await expect.poll(() => movie.backend.active.current.playback.clock.now - now, PATIENT).toBeLessThan(0.3);
  });

  test('with no WebCodecs, H.265 is decoded in WASM and an <audio> plays its sound, lap after lap', async () => {
    withoutWebCodecs();
    await click();
    const played = spyOn(HTMLMediaElement.prototype, 'play');
    played.mockRejectedValue(new DOMException('', 'NotAllowedError'));
    const elementPlays = document.createElement('video').canPlayType('video/mp4; codecs="hev1.1.6.L30.90"');
    const { movie } = await openNumbered(
      elementPlays ? 'wasm' : undefined,
      numberedClip(x265(''), 'out.mp4', { inputs: TONE }),
    );
    Object.assign(movie, { loop: true, volume: 0.5 });
    await Promise.all([movie.play(), event(movie, 'soundblocked')]);
    played.mockRestore();
    const replayed = spyOn(HTMLMediaElement.prototype, 'play');
    unlockAudio();
    const [audio] = replayed.mock.contexts;
    await expect
      .poll(() => replayed.mock.calls.length > 1 && !audio.paused && audio.currentTime > 0, PATIENT)
      .toBe(true);
    expect([movie.decoder, movie.soundBlocked, audio.localName, audio.volume]).toEqual([
      'wasm',
      false,
      'audio',
      0.5,
    ]);
    movie.pause();
    expect([audio.paused, audio.getAttribute('src')]).toEqual([true, null]);
  });

  test('in a <video>, refusal mutes it, and refusal even then is PLAYBACK_BLOCKED', async () => {
    const { play } = HTMLMediaElement.prototype;
    const refusal = () => Promise.reject(new DOMException('', 'NotAllowedError'));
    let wasMutedThroughout;
    const played = spyOn(HTMLMediaElement.prototype, 'play').mockImplementation(function () {
      return this.muted ? play.call(this).then(() => void (wasMutedThroughout = this.muted)) : refusal();
    });
    const { movie } = await openNumbered('element', withSound);
    await Promise.all([movie.play(), event(movie, 'soundblocked')]);
    // A browser would have paused it.
    expect(wasMutedThroughout).toBe(true);
    unlockAudio();
    expect([movie.soundBlocked, played.mock.contexts[0].muted]).toEqual([false, false]);
    movie.pause();
    played.mockImplementation(refusal);
    const failure = event(movie, 'error');
    await expectError(() => movie.play(), 'PLAYBACK_BLOCKED', /unlockAudio/);
    expect([(await failure).code, movie.paused]).toEqual(['PLAYBACK_BLOCKED', true]);
  });
});

describe('the file is honoured', () => {
  const color = flat(64, 48, [200, 60, 40]);
  const encodedAs = (matrix, range) => ['-vf', `scale=out_color_matrix=${matrix}:out_range=${range}`];

  test.for([
    ['tagged BT.709', [...encodedAs('bt709', 'tv'), '-colorspace', 'bt709'], {}],
    [
      'tagged full-range BT.601',
      [...encodedAs('bt601', 'pc'), '-colorspace', 'smpte170m', '-color_range', 'pc'],
      {},
    ],
    ['untagged and small, so BT.601', encodedAs('bt601', 'tv'), {}],
    [
      'untagged, with untaggedColorSpace',
      encodedAs('bt709', 'tv'),
      { untaggedColorSpace: { matrix: 'bt709' } },
    ],
    [
      'wrongly tagged, with colorSpace',
      [...encodedAs('bt601', 'tv'), '-colorspace', 'bt709'],
      { colorSpace: { matrix: 'smpte170m' } },
    ],
  ])('colour: %s', async ([, options, open]) => {
    const [{ context }, file] = [setUp(), await encodeMovie([color], { options })];
    for (const route of [{}, { videoFrames: 'whole' }, { decoder: 'element' }]) {
      const movie = await Movie.open(file, { context, ...open, ...route });
      expect(maxDifference(await capture(movie), color), JSON.stringify(route)).toBeLessThanOrEqual(3);
    }
  });

  test.for([
    ['H.264', 'out.mp4', [], [235, 10, 10]],
    ['H.264 with headers among its packets', 'out.mp4', ['-x264-params', 'repeat-headers=1'], [235, 10, 10]],
    ['VP9', 'out.webm', ['-c:v', 'libvpx-vp9'], [255, 0, 0]],
  ])('colour: a red in untagged %s that BT.709 would clip', async ([, file, options, red]) => {
    const bytes = await encodeMovie([flat(64, 48, red)], { options, file });
    const movie = await Movie.open(bytes, { context: setUp().context });
    expect(maxDifference(await capture(movie), red)).toBeLessThanOrEqual(3);
  });

  test.for(['default', 'native', 'element'])(
    'an edit list trims both ends, by the %s decoder',
    async (decoder) => {
      const trim = ['-ss', '0.2', '-i', 'out.mp4', '-c', 'copy', 'cut.mp4'];
      const bytes = withEditLength(await ffmpeg([NUMBERED[decoder] ?? NUMBERED.wasm, trim]), 400);
      const movie = await Movie.open(bytes, {
        context: setUp().context,
        ...(NUMBERED[decoder] && { decoder }),
      });
      const numbers = [];
      for await (const { index } of movie.frames()) numbers[index] = await numberOn(movie);
      expect([movie.duration, numbers]).toEqual([0.4, Array.from({ length: 12 }, (_, at) => 6 + at)]);

      const laps = [];
      movie.on('frame', () => laps.push(numberOn(movie)));
      await Object.assign(movie, { loop: true }).play();
      await expect.poll(() => laps.length, PATIENT).toBeGreaterThan(26);
      movie.pause();
      expect((await Promise.all(laps)).filter((number) => number < 6 || number > 18)).toEqual([]);
    },
  );

  test.for(['native', 'element'])('case 17: a 90° track matrix, by the %s decoder', async (decoder) => {
    const F = letterF(16);
    const then = [['-i', 'out.mp4', '-c', 'copy', '-metadata:s:v', 'rotate=90', 'turned.mp4']];
    const movie = await Movie.open(await encodeMovie([turnClockwise(F)], { options: ['-crf', '5'], then }), {
      context: setUp().context,
      decoder,
    });
    expect(psnr(await capture(movie), F)).toBeGreaterThan(30);
  });

  test.for(['native', 'element'])('case 4: greys keep their levels, by the %s decoder', async (decoder) => {
    const greys = [0, 32, 128, 192, 255].map((level) => flat(32, 32, [level, level, level]));
    const options = ['-colorspace', 'bt709', '-color_primaries', 'bt709', '-color_trc', 'bt709', '-crf', '4'];
    const movie = await Movie.open(await encodeMovie(greys, { options }), {
      context: setUp().context,
      decoder,
    });
    for await (const { index } of movie.frames())
      expect(maxDifference(await capture(movie), greys[index])).toBeLessThanOrEqual(1);
    expect(movie.index).toBe(4);
  });

  test.for([128, 10])('VP9 with alpha %i', async (alpha) => {
    const options = ['-c:v', 'libvpx-vp9', '-pix_fmt', 'yuva420p', '-lossless', '1'];
    const bytes = await encodeMovie([flat(32, 32, [200, 60, 40, alpha])], { options, file: 'out.webm' });
    const movie = await Movie.open(bytes, { context: setUp().context });
    const shown = await capture(movie);
    expect(levelsOf(shown, 3)).toEqual([expect.toBeOneOf([alpha - 1, alpha, alpha + 1])]);
    // Stored premultiplied, a faint colour has too few levels to be judged.
    if (alpha > 100) expect(maxDifference(shown, [200, 60, 40, alpha])).toBeLessThanOrEqual(3);
  });

  test('case 2: HLG in Main 10, as a phone records it', async () => {
    const source = 'color=s=64x64:d=0.1,format=yuv420p10le,geq=lum=397:cb=512:cr=512';
    const tags = ['-colorspace', 'bt2020nc', '-color_primaries', 'bt2020', '-color_trc', 'arib-std-b67'];
    const bytes = await ffmpeg([
      ['-f', 'lavfi', '-i', source, ...tags, ...x265('qp=4', 'yuv420p10le'), 'out.mov'],
    ]);
    // A signal of 38% is a grey card: 26 cd/m² of 203.
    expect(
      maxDifference(await capture(await Movie.open(bytes, { context: setUp().context })), [100, 100, 100]),
    ).toBeLessThanOrEqual(1);
  });

  test('pixel aspect, unless squarePixels is false', async () => {
    const { context } = setUp();
    const bytes = await encodeMovie([color], { options: ['-vf', 'setsar=2'] });
    expect(await capture(await Movie.open(bytes, { context }))).toMatchObject({ width: 128, height: 48 });
    expect(await capture(await Movie.open(bytes, { context, squarePixels: false }))).toMatchObject({
      width: 64,
      height: 48,
    });
  });
});

describe('awkward files', () => {
  const bytesOf = async (name) => new Uint8Array(await (await fetch(fixture(name))).arrayBuffer());

  test.for(Object.keys(AWKWARD))('%s', async (name) => {
    const bytes = await bytesOf(name);
    const movie = await Movie.open(bytes, { context: setUp().context });
    // A browser that converts frames itself repeats their chroma, and clips some colours.
    const [chroma, decibels] = isConverted(movie) ? ['f=point:cin=center', 30] : [];
    await expectAwkwardMovie(movie, name, await ffmpeg([referenceOf(name, chroma)], bytes), decibels);
    expect(movie.decoder).not.toBe('element');
  });

  test.for(['cabac=1', 'cabac=0:slices=2'])(
    'H.264 with no IDR picture, from each of its recovery points: %s',
    async (params) => {
      const options = [
        '-pix_fmt',
        'yuv420p',
        '-x264-params',
        `open-gop=1:keyint=7:scenecut=0:b-adapt=0:${params}`,
      ];
      const cut = ['-i', 'out.mp4', '-ss', '0.1', '-c', 'copy', 'cut.mp4'];
      const commands = [pattern(options, 'out.mp4', { frames: 37 }), cut];
      const movie = await Movie.open(await ffmpeg(commands), { context: setUp().context, decoder: 'native' });
      const chroma = isConverted(movie) ? 'f=point:cin=center' : undefined;
      await expectExactFrames(
        movie,
        splitFrames(await ffmpeg([commands[0], toRgba('out.mp4', chroma)])).slice(7),
      );
    },
  );

  test('VP8 keeps its alpha', async () => {
    const { data, width } = await capture(
      await Movie.open(await bytesOf('vp8-alpha.webm'), { context: setUp().context }),
    );
    expect([data[(90 * width + 10) * 4 + 3], data.some((level, at) => at % 4 === 3 && level > 250)]).toEqual([
      0,
      true,
    ]);
  });

  test('a <video> gives every frame of a long file whose rate varies', async () => {
    const kept = [0, 1, 2, 9, 10, 11, 12, 13, 14, 15, 25, 26, 29];
    const select = `select=${kept.map((frame) => `eq(n\\,${frame})`).join('+')}`;
    const options = [
      '-vf',
      select,
      '-fps_mode',
      'vfr',
      '-c:v',
      'libvpx-vp9',
      '-pix_fmt',
      'yuv420p',
      '-g',
      '3',
    ];
    const bytes = await ffmpeg([numberedClip(options, 'out.webm')]);
    // As if the file were so long that only its first frames are listed.
    const { open } = PictureTrack;
    spyOn(PictureTrack, 'open').mockImplementation((track, runs, name) => open(track, runs, name, -1));
    for (const decoder of ['element', 'native']) {
      const movie = await Movie.open(bytes, { context: setUp().context, decoder });
      const frames = [];
      for await (const { time, index } of movie.frames())
        frames[index] = [Math.round(time * 30), await numberOn(movie)];
      expect([movie.file.picture.scan.isComplete, frames]).toEqual([
        false,
        kept.map((frame) => [frame, frame]),
      ]);
      await movie.seek(20 / 30);
      expect(await numberOn(movie)).toBe(15);
    }
  });
});

test('case 23: every VideoFrame is closed, and elements, object URLs and workers do not pile up', async () => {
  const { context } = setUp();
  const frames = [];
  stubGlobal(
    'VideoDecoder',
    class extends VideoDecoder {
      constructor({ output, error }) {
        super({ output: (frame) => (frames.push(frame), output(frame)), error });
      }
    },
  );
  const [made, revoked] = [spyOn(URL, 'createObjectURL'), spyOn(URL, 'revokeObjectURL')];
  const [loads, posts, stops] = [
    spyOn(HTMLMediaElement.prototype, 'load'),
    spyOn(Worker.prototype, 'postMessage'),
    spyOn(Worker.prototype, 'terminate'),
  ];
  for (let job = 0; job < 18; job++) {
    const decoder = Object.keys(NUMBERED)[job % 3];
    const movie = await Movie.open(await clip(NUMBERED[decoder]), {
      context,
      decoder,
      videoFrames: job % 2 ? 'whole' : 'planes',
    });
    await movie.seek(0.7);
    if (job > 8) await Object.assign(movie, { loop: true }).play();
    else movie.seek(0.2).catch(() => {});
    movie.dispose();
  }
  expect(frames.length).toBeGreaterThan(20);
  await expect.poll(() => frames.filter((frame) => frame.codedWidth).length, PATIENT).toBe(0);
  expect(revoked.mock.calls.flat()).toEqual(
    expect.arrayContaining(made.mock.results.map(({ value }) => value)),
  );
  // A second element may have been used to learn how the browser converts.
  expect([made.mock.calls.length >= 6, new Set(loads.mock.contexts).size <= 2]).toEqual([true, true]);
  expect(new Set(stops.mock.contexts)).toEqual(new Set(posts.mock.contexts));
});

test('a frame that comes after its decoder was closed is closed too', async () => {
  const decoders = [];
  stubGlobal(
    'VideoDecoder',
    class extends VideoDecoder {
      constructor(init) {
        super(init);
        decoders.push(Object.assign(this, init));
      }
    },
  );
  const { movie } = await openNumbered('native');
  await movie.seek(0.5);
  movie.dispose();
  const last = decoders.at(-1);
  await expect.poll(() => last.state, PATIENT).toBe('closed');
  const late = new VideoFrame(new Uint8Array(6), {
    format: 'I420',
    codedWidth: 2,
    codedHeight: 2,
    timestamp: 0,
  });
  last.output(late);
  expect(late.codedWidth).toBe(0);
});

test('a <video> that stands at its end without saying so has ended', async () => {
  const { movie } = await openNumbered('element');
  const { video } = movie.backend.active;
  const swallow = (event) => event.stopImmediatePropagation();
  video.addEventListener('ended', swallow, true);
  onTestFinished(() => video.removeEventListener('ended', swallow, true));
  await Promise.all([event(movie, 'ended'), movie.play()]);
  expect([movie.index, movie.paused]).toEqual([29, true]);
});

/** Has the browser take back a decoder after so many outputs. The result says whether more came. */
function reclaimAfter(name, count) {
  let outputs = 0;
  const reclaimed = new DOMException('Codec reclaimed due to inactivity.', 'QuotaExceededError');
  class Reclaimed extends globalThis[name] {
    constructor({ output, error }) {
      super({ output: (data) => (output(data), ++outputs === count && error(reclaimed)), error });
    }
  }
  stubGlobal(name, Reclaimed);
  return () => outputs > count;
}

test('a decoder that the browser takes back is replaced, and no frame is lost', async () => {
  const wentOn = reclaimAfter('VideoDecoder', 45);
  const { movie } = await openNumbered('native', numberedClip([], 'out.mp4', { frames: 90 }));
  const indexes = [];
  for await (const { index } of movie.frames()) indexes.push(index);
  expect([wentOn(), indexes]).toEqual([true, Array.from({ length: 90 }, (_, at) => at)]);
});

test('a decoder that the browser will not start after all gives way to the next', async () => {
  const file = await clip(NUMBERED.native);
  stubGlobal(
    'VideoDecoder',
    class extends VideoDecoder {
      configure(config) {
        super.configure({ ...config, codec: 'none.that.exists' });
      }
    },
  );
  const { context } = setUp();
  const movie = await Movie.open(file, { context });
  await movie.seek(0.5);
  expect([movie.decoder, await numberOn(movie)]).toEqual(['element', 15]);
  await expectError(() => Movie.open(file, { context, decoder: 'native' }), 'UNSUPPORTED', /native decoder/);
});

test("a decoder of the caller's own may wrap the browser's", async () => {
  class Wrapper extends VideoDecoder {
    decode(packet) {
      super.decode(new EncodedVideoChunk(packet));
    }
  }
  const { movie } = await openNumbered(Wrapper, numberedClip([], 'out.mp4', { frames: 90 }));
  const numbers = [];
  for await (const { index } of movie.frames()) numbers[index] = await numberOn(movie);
  expect([movie.decoder, numbers]).toEqual(['custom', Array.from({ length: 90 }, (_, at) => at % 30)]);
});

test.for(['native', 'element'])(
  'a server that goes quiet times out, by the %s decoder',
  async (decoder, { skip }) => {
    skip(
      decoder === 'element' && isWebKitGtk(),
      'Its <video> says that it has seeked though the data never came.',
    );
    const bytes = await ffmpeg([numberedClip(['-movflags', '+faststart'])]);
    const url = await serve(bytes, { quietAt: bytes.length - 100 });
    const options = { context: setUp().context, decoder, stallTimeout: 0.5 };
    await expectError(async () => (await Movie.open(url, options)).seek(1), 'TIMED_OUT', /sent nothing/);
  },
);

/** Has the browser refuse a decoder while `limit.count` are open, as Chromium does. */
function limitDecoders(count) {
  const limit = { count, opened: [] };
  class Limited extends VideoDecoder {
    constructor(init) {
      super(init);
      this.fail = init.error;
    }
    configure(config) {
      super.configure(config);
      if (limit.opened.filter(({ state }) => state !== 'closed').length < limit.count)
        return void limit.opened.push(this);
      queueMicrotask(() => {
        if (this.state !== 'closed') this.close();
        this.fail(new DOMException('', 'QuotaExceededError'));
      });
    }
  }
  stubGlobal('VideoDecoder', Limited);
  return limit;
}

test('a loop needs one decoder, and a movie that finds none free plays on in another way', async () => {
  // Learning how the browser converts may take a decoder, once.
  await openNumbered('native').then(({ movie }) => movie.dispose());
  const limit = limitDecoders(1);
  const { movie, shown } = await openNumbered(undefined, NUMBERED.native);
  await Object.assign(movie, { loop: true, playbackRate: 4 }).play();
  await expect
    .poll(() => shown.filter((index, at) => index < shown[at - 1]).length, PATIENT)
    .toBeGreaterThan(2);
  expect([movie.decoder, limit.opened.length]).toEqual(['native', 1]);

  movie.pause();
  movie.backend.active.release();
  limit.count = 0;
  await movie.seek(((movie.index + 15) % 30) / 30);
  expect([movie.decoder, await numberOn(movie)]).toEqual(['element', movie.index]);
});

test('a sound decoder that the browser takes back is replaced, and no sample is lost', async ({ skip }) => {
  skip(!readsAudioData(), NO_AUDIO_DATA);
  const { movie } = await openNumbered('native', withSound);
  const wentOn = reclaimAfter('AudioDecoder', 25);
  let frames = 0;
  for await (const { channels } of movie.soundPort.source.blocks(0, Infinity)) frames += channels[0].length;
  expect([wentOn(), frames]).toEqual([true, 48000]);
});

test('a picture that changes its size part-way is not stretched', async ({ skip }) => {
  const movie = await Movie.open(await ffmpeg(TURNING), { context: setUp().context });
  const widths = new Set();
  for await (const sample of new VideoSampleSink(movie.file.video).samples()) {
    widths.add(sample.codedWidth);
    sample.close();
  }
  skip(widths.size === 1, "This browser's decoder gives every frame the size of the first.");
  await expectTurningClip(movie);
});

test.for(Object.keys(NUMBERED))(
  'a paused movie is back after a lost context, by the %s decoder',
  async (decoder) => {
    const { context, movie } = await openNumbered(decoder);
    await movie.seek(17 / 30);
    const loss = context.gl.getExtension('WEBGL_lose_context');
    loss.loseContext();
    await event(context, 'lost');
    await expectError(() => movie.frames({ from: 17 / 30 }).next(), 'CONTEXT_LOST', /restored/);
    await nextTask();
    loss.restoreContext();
    await event(context, 'restored');
    expect(await numberOn(movie)).toBe(17);
  },
);

describe('case 43: a second origin', () => {
  test.for([
    ['native', true],
    ['native', false],
    ['element', true],
  ])('with CORS plays by the %s decoder, with ranges %s', async ([decoder, ranges]) => {
    const url = await serve(await clip(NUMBERED.native), { ranges });
    const movie = await Movie.open(url, { context: setUp().context, decoder });
    for (const index of [25, 3]) {
      await movie.seek(index / 30);
      expect(await numberOn(movie)).toBe(index);
    }
  });

  test('with no ranges, a <video> that cannot seek says so', async () => {
    const url = await serve(await clip(NUMBERED.native), { ranges: false });
    const outcome = await Movie.open(url, { context: setUp().context, decoder: 'element' })
      .then((movie) => movie.seek(25 / 30).then(() => numberOn(movie)))
      .catch((error) => /Range/.exec(error.message)[0]);
    expect([25, 'Range']).toContain(outcome);
  });

  test('without CORS gives one error, with the URL and the remedy', async () => {
    const url = await serve(await clip(NUMBERED.native), { cors: false });
    const { context } = setUp();
    await expectError(
      () => Movie.open(url, { context }),
      'BLOCKED_ORIGIN',
      /127.0.0.1.*Access-Control-Allow-Origin/,
    );
  });
});

describe('VideoSource', () => {
  async function videoOf(src) {
    const video = Object.assign(document.createElement('video'), { muted: true, src });
    await new Promise((resolve) => (video.onloadeddata = resolve));
    return video;
  }

  test('follows its element, and draws only on a new frame', async () => {
    const { context } = setUp();
    const video = await videoOf(URL.createObjectURL(new Blob([await clip(NUMBERED.native)])));
    const source = new VideoSource(video, { context });
    const target = source.pipe(recorder());
    expect(await numberOn(source)).toBe(0);
    video.currentTime = 17.5 / 30;
    await expect.poll(() => numberOn(source), PATIENT).toBe(17);
    context.render();
    expect(await growth(context, () => nextTask(150))).toMatchObject({ draws: 0, uploads: 0 });
    await video.play();
    await expect.poll(() => numberOn(source), PATIENT).toBe(29);
    expect(target.times).toEqual(target.times.toSorted((a, b) => a - b));
    await expectError(() => new VideoSource('clip.mp4', { context }), 'INVALID_ARGUMENT', /<video>/);
  });

  test('case 43: names an origin that it may not read, once, and recovers with the next', async () => {
    const { context, errors } = setUp();
    const bytes = await clip(NUMBERED.native);
    const video = await videoOf(await serve(bytes, { cors: false }));
    const source = new VideoSource(video, { context });
    await video.play();
    await new Promise((resolve) => (video.onended = resolve));
    await expect.poll(() => errors.length, PATIENT).toBe(1);
    expect(errors.splice(0)).toMatchObject([
      { code: 'BLOCKED_ORIGIN', message: expect.stringMatching(/127.0.0.1.*crossOrigin/) },
    ]);
    video.src = URL.createObjectURL(new Blob([bytes]));
    await event(source, 'frame');
    await expect.poll(async () => maxDifference(await capture(source), [0, 0, 0]), PATIENT).toBeLessThan(2);
  });
});

describe('bad input', () => {
  test('names its cause', async () => {
    const { context } = setUp();
    const open = (source, options) => () => Movie.open(source, { context, ...options });
    const encoded = (options, file = 'out.mp4') => ffmpeg([pattern(options, file, { frames: 3 })]);
    await expectError(open('/no-such-movie.mp4'), 'LOAD_FAILED', /no-such-movie.*404/);
    await expectError(
      open(new File(['<html></html>'], 'page.mp4')),
      'DECODE_FAILED',
      /page.mp4 is not a movie/,
    );
    await expectError(open(new Blob([])), 'DECODE_FAILED', /is empty/);
    await expectError(open(await encoded(['-c:v', 'mpeg4'])), 'UNSUPPORTED', /mp4v/);
    const unreadable = annexB('constrained-intra=1:slices=2:ctu=16:wpp=1:pools=2', { frames: 2 }).with(
      -1,
      'out.mp4',
    );
    await expectError(
      open(await ffmpeg([unreadable]), { decoder: 'wasm' }),
      'UNSUPPORTED',
      /constrained intra/,
    );
    await expectError(open(7), 'INVALID_ARGUMENT', /Pass a URL/);
    await expectError(open(new Blob([]), { decoder: 'gpu' }), 'INVALID_ARGUMENT', /decoder/);
    await expectError(open(new Blob([]), { signal: AbortSignal.abort() }), 'ABORTED', /aborted/);
  });

  test.for(['native', 'wasm'])(
    'damage part-way is played up to by the %s decoder, and then reported',
    async (decoder) => {
      const options = [
        ...(decoder === 'wasm' ? x265('bframes=0') : ['-pix_fmt', 'yuv420p', '-bf', '0']),
        '-movflags',
        '+faststart',
      ];
      const bytes = withPacketRuined(await ffmpeg([pattern(options, 'out.mp4')]), 20);
      const movie = await Movie.open(bytes, { context: setUp().context, decoder });
      movie.playbackRate = 4;
      const [error] = await Promise.all([event(movie, 'error'), movie.play()]);
      expect([error.code, movie.index, movie.paused]).toEqual(['DECODE_FAILED', 19, true]);
      expect(error.message).toMatch(/from 0.67 s/);
      await movie.seek(0.1);
      expect(movie.index).toBe(3);
    },
  );
});

test('in WebKitGTK, which would freeze, an element is not stopped while it reads a header', async () => {
  const bytes = await ffmpeg([numberedClip()]);
  spyOn(navigator, 'userAgent', 'get').mockReturnValue(
    'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/605.1.15',
  );
  const stopper = new AbortController();
  const { set } = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, 'src');
  const opens = spyOn(HTMLMediaElement.prototype, 'src', 'set').mockImplementation(function (url) {
    this.addEventListener('loadstart', () => stopper.abort(), { once: true });
    set.call(this, url);
  });
  const options = { context: setUp().context, decoder: 'element', signal: stopper.signal };
  await expectError(() => Movie.open(bytes, options), 'ABORTED', /aborted/);
  const [video] = opens.mock.contexts;
  // Enough for the movie's disposal, which waits for no task.
  for (let turn = 0; turn < 100; turn++) await Promise.resolve();
  expect(video.hasAttribute('src')).toBe(true);
  await until(() => !video.hasAttribute('src'));
});
