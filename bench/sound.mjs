// How fast the offline mixer is, in Node. Usage: node bench/sound.mjs (needs what `npm test` installs)
// With --long, and node's --expose-gc, it instead checks memory over an hour of mixing, and sync after ten minutes.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { amplitudeOf, beepingClip, bufferOf, isFlash, sine } from '../test/support/beeps.js';
import { SOUND_OUTPUT } from '../test/support/ffmpeg-args.js';
import { ffmpeg } from '../test/support/ffmpeg.js';
import { onsetsOf, upTo } from '../test/support/numbered.js';
import { loadBundled } from './bundled.mjs';

const [TRACKS, SECONDS, RUNS] = [8, 30, 3];
const { createHeadlessContext, Mixer, Movie, MovieWriter, Sound } = await loadBundled();
const context = await createHeadlessContext();
const folder = mkdtempSync(join(tmpdir(), 'framepipe-'));

async function mixerOf(sources, options) {
  const mixer = new Mixer({ context });
  for (const source of sources)
    mixer.add(Object.assign(await Sound.open(source, { context }), { loop: true }), options);
  return mixer;
}

function check(isRight) {
  if (!isRight) process.exitCode = 1;
  return isRight ? '' : ' WRONG';
}

/** The tracks are samples in memory, so nothing is decoded or encoded. */
async function speed(name, rateOf, volume) {
  const tones = upTo(TRACKS).map((index) => 300 * (index + 1));
  const tracks = tones.map((hertz, index) => bufferOf(10, sine(hertz, 0.1), { sampleRate: rateOf(index) }));
  const mixer = await mixerOf(tracks, { volume });
  const times = [];
  let last;
  for (let run = 0; run <= RUNS; run++) {
    const start = performance.now();
    for await (const { channels } of mixer.blocks({ duration: run ? SECONDS : 2 }))
      if (channels[1].length === 1024) last = channels[1];
    if (run) times.push(performance.now() - start);
  }
  const levels = tones.map((hertz) => amplitudeOf(last, hertz));
  const wanted = volume === 1 ? 0.1 : levels[0];
  const verdict = check(wanted > 0.09 && levels.every((level) => Math.abs(level - wanted) < 0.002));
  return `| ${name} | ${Math.round((SECONDS * 1e3) / times.sort((a, b) => a - b)[RUNS >> 1])}×${verdict} |`;
}

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** Files of an hour each, decoded as they are mixed. */
async function memory() {
  const hourOf = (name, rate) =>
    saved(
      name,
      ffmpeg([
        ['-f', 'lavfi', '-i', `anoisesrc=d=60:r=${rate}:a=0.2`, '-ac', '2', `minute-${name}`],
        ['-stream_loop', '60', '-i', `minute-${name}`, '-c', 'copy', name],
      ]),
    );
  const mixer = await mixerOf([hourOf('a.mp3', 44100), hourOf('b.m4a', 48000)]);
  const minutes = [5, 20, 40, 60];
  console.log('\n| Minutes mixed | Resident MiB | Heap MiB | Buffers MiB |\n| --: | --: | --: | --: |');
  for await (const { time } of mixer.blocks({ duration: 3601 })) {
    if (!(time >= 60 * minutes[0])) continue;
    for (let round = 0; round < 3; round++) await setTimeout(50, globalThis.gc());
    const { rss, heapUsed, arrayBuffers } = process.memoryUsage();
    const figures = [rss, heapUsed, arrayBuffers].map((bytes) => (bytes / 2 ** 20).toFixed(1));
    console.log(`| ${minutes.shift()} | ${figures.join(' | ')} |`);
  }
}

/** Ten minutes of a 44.1 kHz movie at an NTSC-like rate, with a quiet 32 kHz tune, written and read back by ffmpeg. */
async function sync() {
  const rate = 3000 / 1001;
  const movie = await Movie.open(ffmpeg(...beepingClip(1800, { rate, sampleRate: 44100 })), { context });
  const mixer = await mixerOf([bufferOf(1, sine(200, 0.01), { sampleRate: 32000 })]);
  mixer.add(movie);
  const to = join(folder, 'long.mp4');
  await movie.pipe(new MovieWriter({ to, audio: mixer })).transcode(movie);
  const sound = ffmpeg([['-i', to, ...SOUND_OUTPUT, 'out.pcm']]);
  const onsets = onsetsOf(new Float32Array(new Uint8Array(sound).buffer));
  const flashes = upTo(1800)
    .filter(isFlash)
    .map((index) => index / rate);
  const worst = Math.max(...flashes.map((time, index) => Math.abs(onsets[index] - time)));
  const verdict = check(worst < 0.02);
  console.log(
    `\nThe worst of ${flashes.length} beeps in ten minutes is ${(worst * 1e3).toFixed(1)} ms from its flash.${verdict}`,
  );
}

try {
  if (process.argv.includes('--long')) await memory().then(sync);
  else {
    const rows = [
      await speed('All at 48 kHz', () => 48000, 1),
      await speed('All at 48 kHz, with the limiter at work', () => 48000, 4),
      await speed('Half at 44.1 kHz', (index) => (index % 2 ? 44100 : 48000), 1),
      await speed('All at 44.1 kHz', () => 44100, 1),
    ];
    console.log(
      `Node ${process.versions.node}, on one of ${availableParallelism()} cores. The median of ${RUNS} runs of ${SECONDS} s.\n`,
    );
    console.log(['| Eight stereo tracks | Times real time |', '| --- | --: |', ...rows].join('\n'));
  }
} finally {
  rmSync(folder, { recursive: true });
  context.dispose();
}
process.exit();
