import { Camera, Clock, Mixer, Movie, MovieWriter, Scene, Sound, StreamSink, unlockAudio } from 'framepipe';
import { GiftPlayer } from 'framepipe/player';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isWebKitGtk } from '../../src/media/webkit-gtk.js';
import { readsAudioData } from '../../src/media/sound/audio-data.js';
import { audioOutput } from '../../src/media/sound/output.js';
import {
  amplitudeOf,
  beepingClip,
  bufferOf,
  CHORD,
  errorOf,
  flashesOf,
  mixDown,
  peakOf,
  sine,
} from '../support/beeps.js';
import { expectError, recorder } from '../support/graph.js';
import { collect, decodeFrames, decodeSound, hasFrameStreams, loopback, untilSent } from '../support/live.js';
import { numbered, numberOf, onsetsOf } from '../support/numbered.js';
import { click, ffmpeg, setUp } from '../support/page.js';
import { spyOn, without } from '../support/stubs.js';
import { event, nextTask, until } from '../support/waiting.js';

const tone = (hertz, seconds = 1) => [
  '-f',
  'lavfi',
  '-i',
  `aevalsrc=0.2*sin(2*PI*${hertz}*t):d=${seconds}:s=48000`,
];
const PICTURE = ['-f', 'lavfi', '-i', 'color=white:s=128x64:r=10:d=1'];
const toneMovie = (hertz) => ffmpeg([[...PICTURE, ...tone(hertz), '-pix_fmt', 'yuv420p', 'out.mp4']]);

async function setUpSound() {
  await click();
  unlockAudio();
  const tools = setUp();
  const { context } = tools;
  const play = async (source) => {
    const sound = Object.assign(await Sound.open(source, { context }), { loop: true });
    await sound.play();
    return sound;
  };
  return { ...tools, play, mixer: new Mixer({ context }) };
}

/** Gives the newest samples of a node. */
function watch(node, analyser = new AnalyserNode(node.context)) {
  analyser.fftSize = 4096;
  node?.connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  const read = () => (analyser.getFloatTimeDomainData(samples), samples);
  /** Waits until each frequency has its amplitude. */
  const hears = (wanted, tolerance = 0.01) =>
    expect
      .poll(
        () =>
          Object.entries(wanted).map(([hertz, level]) => {
            const found = amplitudeOf(read(), Number(hertz), analyser.context.sampleRate);
            return Math.abs(found - level) < tolerance ? level : found;
          }),
        { timeout: 20_000 },
      )
      .toEqual(Object.values(wanted));
  return { read, hears };
}

const watchTrack = (track) => watch(audioOutput().createMediaStreamSource(new MediaStream([track])));

/** What is connected to the speakers from now on. */
function watchSpeakers() {
  const output = audioOutput();
  const analyser = new AnalyserNode(output);
  const { connect } = AudioNode.prototype;
  spyOn(AudioNode.prototype, 'connect').mockImplementation(function (target, ...rest) {
    if (target === output.destination) connect.call(this, analyser);
    return connect.call(this, target, ...rest);
  });
  return watch(undefined, analyser);
}

/** A tone in a context of the page's own. */
function oscillator(frequency, gain = 0.2) {
  const own = new AudioContext();
  onTestFinished(() => own.close());
  const source = new OscillatorNode(own, { frequency });
  source.start();
  return source.connect(new GainNode(own, { gain }));
}

const microphoneOf = (node) => node.connect(node.context.createMediaStreamDestination()).stream;

describe('offline', () => {
  test('the mix is the sum that Node gives', async () => {
    const { context, mixer } = await setUpSound();
    for (const { commands, options } of CHORD)
      mixer.add(await Sound.open(await ffmpeg(commands), { context }), options);
    const sum = (time) => CHORD.reduce((total, { sampleAt }) => total + sampleAt(time + 0.25), 0);
    // Where Web Audio decodes a file, it resamples it too.
    expect(errorOf((await mixDown(mixer, 1.5)).subarray(12000), sum)).toBeLessThan(
      readsAudioData() ? 2e-4 : 0.02,
    );
  });

  test('each format opens with its sound in its place', async () => {
    const { context, mixer } = await setUpSound();
    const beep = ['-f', 'lavfi', '-i', "aevalsrc='0.5*sin(5000*t)*between(t,0.5,0.6)':d=1:s=44100"];
    const found = {};
    for (const file of ['a.mp3', 'a.m4a', 'a.ogg', 'a.opus']) {
      const sound = await Sound.open(await ffmpeg([[...beep, file]]), { context });
      mixer.add(sound);
      found[file] = onsetsOf(await mixDown(mixer, 1, { sampleRate: 8000 }));
      sound.dispose();
    }
    expect(found).toEqual(
      Object.fromEntries(Object.keys(found).map((file) => [file, [expect.closeTo(0.5, 2)]])),
    );
  });

  test.for([
    ['aac', { audioBitrate: 128000 }],
    ['ac3', {}],
  ])('a trim of %s keeps flashes and beeps together', async ([codec, options]) => {
    const file = await ffmpeg(...beepingClip(45, { options: ['-c:a', codec] }));
    const movie = await Movie.open(file, { context: setUp().context });
    const blob = await movie.pipe(new MovieWriter(options)).transcode(movie, { from: 0.6, to: 1.4 });
    const numbers = (await decodeFrames(blob, [64, 64])).map((frame) => numberOf(frame));
    const flashes = flashesOf(
      numbers,
      numbers.map((_, index) => index / 30),
    );
    expect([flashes.length, onsetsOf(await decodeSound(blob))]).toEqual([
      2,
      flashes.map((time) => expect.closeTo(time, 1.7)),
    ]);
  });

  test('a live channel is left out of a transcode, with an error', async () => {
    const { context, mixer } = await setUpSound();
    mixer.add(oscillator(400));
    mixer.add(await Sound.open(bufferOf(1, sine(1000)), { context }));
    const [error, mix] = await Promise.all([event(mixer, 'error'), mixDown(mixer, 0.5)]);
    expect([error.code, errorOf(mix, sine(1000)) < 1e-6]).toEqual(['INVALID_ARGUMENT', true]);
  });
});

describe('live', () => {
  const GARBLED = 'Web Audio may garble a track there, whatever made it.';

  test('channels have volumes and meters, and only files are heard here', async ({ skip }) => {
    skip(isWebKitGtk(), GARBLED);
    const { mixer, play } = await setUpSound();
    const speakers = watchSpeakers();
    const sound = await play(bufferOf(1, sine(1000, 0.2)));
    await speakers.hears({ 1000: 0.2 });
    const music = mixer.add(sound, { volume: 0.5 });
    const voice = mixer.add(microphoneOf(oscillator(400)));
    mixer.add(oscillator(3000), { volume: 0.25, delay: 0.1 });
    const mix = watchTrack(mixer.audioTrack);
    await mix.hears({ 400: 0.2, 1000: 0.1, 3000: 0.05 });
    await speakers.hears({ 400: 0, 1000: 0.1, 3000: 0 });
    await expect
      .poll(() => music.level)
      .toEqual({ peak: expect.closeTo(0.1, 2), rms: expect.closeTo(0.0707, 2) });

    voice.set({ monitor: true });
    sound.muted = true;
    await speakers.hears({ 400: 0.2, 1000: 0 });
    await mix.hears({ 400: 0.2, 1000: 0.1 });
    voice.set({ muted: true }, { fade: 0.2 });
    music.remove();
    sound.muted = false;
    await mix.hears({ 400: 0, 1000: 0 });
    await speakers.hears({ 400: 0, 1000: 0.2 });
    const { audioTrack } = mixer;
    mixer.dispose();
    expect([audioTrack.readyState, mixer.audioTrack === audioTrack]).toEqual(['ended', true]);
  });

  test('a sum that is too loud is turned down, not clipped', async () => {
    const { mixer, play } = await setUpSound();
    // The speakers have a limiter of their own, and are the only way to hear the sum in WebKitGTK.
    const mix = isWebKitGtk() ? watchSpeakers() : watchTrack(mixer.audioTrack);
    mixer.add(await play(bufferOf(1, sine(200, 1))), { volume: 4, monitor: isWebKitGtk() });
    await mix.hears({ 200: 0.85, 600: 0 }, 0.05);
    expect(peakOf(mix.read())).toBeLessThan(1);
  });

  test.for(['native', 'element'])(
    "a muted movie's one track carries its sound, by the %s decoder",
    async (decoder, { skip }) => {
      skip(isWebKitGtk(), GARBLED);
      const { context } = await setUpSound();
      const speakers = watchSpeakers();
      const movie = await Movie.open(await toneMovie(1000), { context, decoder });
      await Object.assign(movie, { loop: true, muted: true }).play();
      const { audioTrack } = movie;
      const track = watchTrack(audioTrack);
      await track.hears({ 1000: 0.2 });
      await speakers.hears({ 1000: 0 });
      movie.pause();
      await track.hears({ 1000: 0 });
      await movie.seek(0.2).then(() => movie.play());
      await track.hears({ 1000: 0.2 });
      expect(movie.audioTrack).toBe(audioTrack);
    },
  );

  test("a loopback call carries a gift's sound and a microphone together", async ({ skip }) => {
    skip(!globalThis.RTCPeerConnection, 'There is no WebRTC.');
    const { context, mixer } = await setUpSound();
    const player = new GiftPlayer(new Scene({ context, width: 64, height: 64 }));
    onTestFinished(() => player.dispose());
    mixer.add(player);
    mixer.add(microphoneOf(oscillator(400)));
    const far = new Mixer({ context });
    far.add(await loopback(mixer.audioTrack));
    const call = watchTrack(far.audioTrack);
    for (const hertz of [1000, 2000]) {
      void player.play(await toneMovie(hertz), { alphaSide: 'left', loops: Infinity, interrupt: true });
      await call.hears({ 400: 0.2, [hertz]: 0.2, [3000 - hertz]: 0 }, 0.04);
    }
  });

  test('a writer records a mix, and goes on when a camera in it is disposed', async () => {
    const { context, mixer, play, feed } = await setUpSound();
    const camera = await Camera.open({ context, size: [64, 64], audio: true });
    expect(mixer.add(camera, { muted: true }).params.monitor).toBe(false);
    mixer.add(await play(bufferOf(1, sine(1000, 0.2), { numberOfChannels: 1 })), { monitor: false });
    const writer = feed(numbered(1)).pipe(new MovieWriter({ audio: mixer }));
    await writer.start();
    camera.dispose();
    await until(() => writer.time > 1.5);
    const sound = await decodeSound(await writer.finish());
    // ffmpeg sums the two sides at half power each.
    expect(peakOf(sound.subarray(4000))).toBeGreaterThan(0.25);
    await expectError(() => mixer.add(camera), 'DISPOSED', /Camera/);
  });

  test('a stream goes on while its sound has stalled', async ({ skip }) => {
    skip(!hasFrameStreams, 'Only a generated track can stall.');
    let bytes = 0;
    const to = new WritableStream({ write: (chunk) => void (bytes += chunk.length) });
    const audio = new MediaStreamTrackGenerator({ kind: 'audio' });
    const writer = setUp()
      .feed(numbered(1))
      .pipe(new MovieWriter({ to, audio, frameRate: 30, keyFrameInterval: 0.5 }));
    await writer.start();
    await until(() => bytes > 2000);
    expect(writer.state).toBe('recording');
    writer.dispose();
  });

  test('a StreamSink with a frameRate repeats a still, and draws nothing', async () => {
    const { context, feed } = setUp();
    const sink = feed(numbered(9)).pipe(new StreamSink({ frameRate: 30 }));
    onTestFinished(() => sink.dispose());
    const frames = collect(sink.track);
    await untilSent(sink, () => frames.length);
    const [{ draws }, before] = [context.stats, frames.length];
    await until(() => frames.length > before + 10);
    const stamps = frames.map(({ timestamp }) => timestamp);
    expect([numberOf(frames.at(-1)), context.stats.draws]).toEqual([9, draws]);
    expect(stamps).toEqual([...new Set(stamps)].sort((a, b) => a - b));
  });

  test("a Clock ticks in a hidden tab, on a worker's time", async () => {
    const clock = new Clock({ context: setUp().context, size: [4, 4] });
    const target = clock.pipe(recorder());
    const { setTimeout: realTimeout } = window;
    spyOn(document, 'hidden', 'get').mockReturnValue(true);
    const stubs = ['setTimeout', 'setInterval'].map((name) => spyOn(window, name).mockReturnValue(0));
    await clock.play();
    while (target.times.length < 10) await new Promise((resolve) => realTimeout(resolve, 20));
    for (const stub of stubs) stub.mockRestore();
    expect(target.times.every((time, index) => !index || time > target.times[index - 1])).toBe(true);
  });
});

describe('as on iOS', () => {
  function withSession(microphone = 'prompt') {
    const session = { type: 'auto' };
    Object.defineProperty(navigator, 'audioSession', { value: session, configurable: true });
    onTestFinished(() => void delete navigator.audioSession);
    if (navigator.permissions) spyOn(navigator.permissions, 'query').mockResolvedValue({ state: microphone });
    return session;
  }

  test('volume works with no AudioDecoder, though elements ignore it', async () => {
    const { context } = await setUpSound();
    const speakers = watchSpeakers();
    without('AudioDecoder');
    spyOn(HTMLMediaElement.prototype, 'volume', 'set').mockImplementation(() => {});
    // mediabunny remembers what it was told of a codec, so this is one that no other test here has.
    const sound = await Sound.open(await ffmpeg([[...tone(1000, 3), '-ar', '32000', 'a.mp3']]), { context });
    const played = spyOn(HTMLMediaElement.prototype, 'play');
    await Object.assign(sound, { loop: true, volume: 0.25 }).play();
    await speakers.hears({ 1000: 0.05 });
    expect(played.mock.contexts[0].localName).toBe('audio');
  });

  test('the session is for playback only while there is sound and no microphone', async () => {
    const { context, play } = await setUpSound();
    const session = withSession();
    const sound = await play(bufferOf(1, sine(1000)));
    await until(() => session.type === 'playback');
    const { getUserMedia } = MediaDevices.prototype;
    spyOn(MediaDevices.prototype, 'getUserMedia').mockImplementation(function (wanted) {
      // As WebKit's own layout test has it.
      if (wanted.audio && session.type === 'playback')
        return Promise.reject(new DOMException('', 'InvalidStateError'));
      return getUserMedia.call(this, wanted);
    });
    const camera = await Camera.open({ context, size: [64, 64], audio: true });
    await nextTask(20);
    expect(session.type).toBe('auto');
    camera.dispose();
    await until(() => session.type === 'playback');
    sound.pause();
    expect(session.type).toBe('auto');
  });

  test.for([
    ['ambient', 'prompt'],
    ['auto', 'granted'],
  ])('a session of type %s is left alone where the microphone is at %s', async ([type, microphone]) => {
    const { play } = await setUpSound();
    const session = Object.assign(withSession(microphone), { type });
    await play(bufferOf(1, sine(1000)));
    await nextTask(50);
    expect(session.type).toBe(type);
  });
});
