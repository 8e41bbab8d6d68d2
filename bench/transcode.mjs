// node bench/transcode.mjs [--frames=150] [--runs=3]   A 1080p transcode with six adjustments, beside ffmpeg's.
// node bench/transcode.mjs --memory                    Peak memory for a one-minute and a ten-minute movie.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { loadBundled } from './bundled.mjs';
import { median } from './statistics.js';

const { values: options } = parseArgs({
  options: {
    frames: { type: 'string', default: '150' },
    runs: { type: 'string', default: '3' },
    memory: { type: 'boolean', default: false },
  },
});

const STEPS = {
  brightness: { brightness: 0.05 },
  contrast: { contrast: 1.2 },
  hue: { hue: 20 },
  saturation: { saturation: 1.2 },
  sepia: { intensity: 0.4 },
  vignette: { vignetteStart: 0.3, vignetteEnd: 0.9 },
};

// The first four work on YUV. Sepia needs RGB, so ffmpeg converts there and back.
const FFMPEG_CHAIN = [
  'eq=brightness=0.05:contrast=1.2',
  'hue=h=20:s=1.2',
  'colorchannelmixer=.7435:.2818:.0547:0:.1196:.8348:.0456:0:.0957:.1878:.6365',
  'scale=out_color_matrix=bt709',
  'format=yuv420p',
  // The angle that comes nearest to our picture. A darker one would be less work for the encoder.
  'vignette=angle=0.5',
].join();

/** x264 at quantizer 22 with a key frame each two seconds, as a MovieWriter sets it up. */
const ENCODERS = {
  'x264 medium': { ours: {}, ffmpeg: ['-preset', 'medium'] },
  'x264 ultrafast': { ours: { bFrames: false }, ffmpeg: ['-preset', 'ultrafast', '-tune', 'zerolatency'] },
};

const TAGS = ['-colorspace', 'bt709', '-color_primaries', 'bt709', '-color_trc', 'bt709'];
const folder = mkdtempSync(join(tmpdir(), 'framepipe-'));
const [input, ours, theirs] = ['in', 'ours', 'theirs'].map((name) => join(folder, `${name}.mp4`));
const ffmpeg = (...args) => execFileSync('ffmpeg', ['-v', 'error', '-y', ...args]);

const { createHeadlessContext, filters, Movie, MovieWriter } = await loadBundled();
const context = await createHeadlessContext();

async function transcode(writerOptions, onProgress) {
  const nodes = [await Movie.open(input, { context })];
  for (const [name, params] of Object.entries(STEPS)) nodes.push(nodes.at(-1).pipe(filters[name](params)));
  const writer = nodes.at(-1).pipe(new MovieWriter({ to: ours, ...writerOptions }));
  await writer.transcode(nodes[0], { onProgress });
  for (const node of [...nodes, writer]) node.dispose();
}

function countFrames(path) {
  const args = ['-v', 'error', '-select_streams', 'v', '-show_entries', 'stream=nb_frames', '-of', 'csv=p=0'];
  return Number(execFileSync('ffprobe', [...args, path]));
}

async function compareSpeed(frames, runs) {
  const picture = ['-f', 'lavfi', '-i', 'testsrc2=s=1920x1080:r=30,noise=alls=6:allf=t'];
  ffmpeg(...picture, '-frames:v', String(frames), '-preset', 'veryfast', ...TAGS, input);
  console.log(
    `${frames} frames of 1080p H.264, on ${availableParallelism()} cores. The median of ${runs} runs.\n`,
  );
  console.log('| Encoder | Contender | Frames a second | Time over the first | Megabytes |');
  console.log('| --- | --- | --: | --: | --: |');
  for (const [encoder, settings] of Object.entries(ENCODERS)) {
    const encode = [...settings.ffmpeg, '-qp', '22', '-g', '60', ...TAGS, theirs];
    const contenders = [
      { name: 'Framepipe', path: ours, seconds: [], run: () => transcode(settings.ours) },
      {
        name: 'ffmpeg',
        path: theirs,
        seconds: [],
        run: () => ffmpeg('-i', input, '-vf', FFMPEG_CHAIN, ...encode),
      },
    ];
    // Taking turns spreads any change in the machine's load over both.
    for (let turn = 0; turn < runs; turn++) {
      for (const { run, seconds } of contenders) {
        const start = performance.now();
        await run();
        seconds.push((performance.now() - start) / 1e3);
      }
    }
    const medians = contenders.map(({ seconds }) => median(seconds));
    contenders.forEach(({ name, path }, index) => {
      if (countFrames(path) !== frames) throw new Error(`${name} did not write ${frames} frames.`);
      const figures = [
        (frames / medians[index]).toFixed(1),
        `${(medians[index] / medians[0]).toFixed(2)}×`,
        (statSync(path).size / 1e6).toFixed(2),
      ];
      console.log(`| ${encoder} | ${name} | ${figures.join(' | ')} |`);
    });
  }
  const { stderr } = spawnSync('ffmpeg', ['-i', ours, '-i', theirs, '-lavfi', 'psnr', '-f', 'null', '-']);
  const quality = Number(/average:(\S+)/.exec(stderr)[1]);
  console.log(`\nThe formulas differ, so the pictures are only alike: ${quality.toFixed(0)} dB.`);
}

async function compareMemory() {
  const clip = join(folder, 'clip.mp4');
  const sources = ['testsrc2=s=160x90:r=30:d=10', 'sine=d=10:r=48000'].flatMap((source) => [
    '-f',
    'lavfi',
    '-i',
    source,
  ]);
  ffmpeg(...sources, '-b:v', '2M', '-preset', 'ultrafast', clip);
  console.log('| Minutes | Frames | File, MB | Peak resident memory, MB |\n| --: | --: | --: | --: |');
  for (const minutes of [1, 10]) {
    ffmpeg('-stream_loop', String(6 * minutes - 1), '-i', clip, '-c', 'copy', input);
    let peak = 0;
    await transcode({ bFrames: false }, () => (peak = Math.max(peak, process.memoryUsage.rss())));
    const megabytes = [statSync(ours).size, peak].map((bytes) => Math.round(bytes / 1e6));
    console.log(`| ${minutes} | ${countFrames(ours)} | ${megabytes.join(' | ')} |`);
  }
}

try {
  await (options.memory ? compareMemory() : compareSpeed(Number(options.frames), Number(options.runs)));
} finally {
  context.dispose();
  rmSync(folder, { recursive: true });
}
process.exit();
