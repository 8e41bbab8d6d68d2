// Framepipe in Node, beside sharp and ffmpeg. Run alone: node bench/node.mjs [part of a job's name]
// Each contender goes from bytes in memory to bytes in memory, so ours includes the upload and the readback.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { psnr } from '../test/support/compare.js';
import { photo } from '../test/support/images.js';
import { bareReads } from './bare-reads.js';
import { loadBundled } from './bundled.mjs';
import { timesTable } from './report/tables.mjs';
import { summaryOf } from './statistics.js';

const HD = [1920, 1080];
const ROUNDS = 3;
/** In its turn each contender filters so many pixels, after one frame that is not counted: ffmpeg's start-up, say. */
const TURN_PIXELS = 1e7;
/** The tests hold our pictures to CPU references, so here a peer's is held to ours. */
const ALIKE = 35;

const CROSS = [0, -1, 0, -1, 5, -1, 0, -1, 0];
const SIDE = 33;
const warm = ([red, green, blue]) => [red ** 0.7, green, blue ** 1.4];

function cubeFile() {
  const level = (entry, axis) => (Math.floor(entry / SIDE ** axis) % SIDE) / (SIDE - 1);
  const lines = Array.from({ length: SIDE ** 3 }, (_, entry) =>
    warm([0, 1, 2].map((axis) => level(entry, axis))).join(' '),
  );
  return `LUT_3D_SIZE ${SIDE}\n${lines.join('\n')}\n`;
}

const contrast = (size) => ({
  name: 'contrast',
  size,
  ours: (filters) => filters.contrast({ contrast: 1.25 }),
  sharp: (image) => image.linear(1.25, -31.875),
  ffmpeg: `lutrgb=${[...'rgb'].map((channel) => `${channel}=val*1.25-31.875`).join(':')}`,
});

/** It shrinks by `step`, blurs and enlarges. The floor leaves any passes that are smaller than the first out. */
const blur = (sigma, step) => ({
  name: `blur, σ ${sigma}`,
  passes: [
    ...Array(step === 2 ? 2 : 1).fill({ size: HD.map((side) => side / step), reads: 4, filter: 'linear' }),
    { size: HD, reads: 1, filter: 'linear' },
  ],
  ours: (filters) => filters.gaussianBlur({ blurRadiusInPixels: sigma }),
  sharp: (image) => image.blur(sigma),
  ffmpeg: `gblur=sigma=${sigma}`,
});

const resize = (width, height) => ({
  name: `Lanczos to ${width}×${height}`,
  maxSize: width,
  passes: [HD[0], width].map((across) => ({ size: [across, height], reads: (6 * HD[0]) / width })),
  ours: (filters) => filters.resize({ width }),
  sharp: (image) => image.resize(width),
  ffmpeg: `scale=${width}:${height}:flags=lanczos`,
});

/**
 * With `file`, a job decodes and encodes that kind of picture too. With `maxSize`, loading can do the filter's work.
 * `passes` are those of its floor, which is otherwise one copy.
 */
const JOBS = [
  ...[[256, 256], HD, [3840, 2160]].map(contrast),
  blur(2, 2),
  blur(16, 4),
  {
    name: 'sharpen',
    ours: (filters) => filters.sharpen({ sharpness: 1 }),
    sharp: (image) => image.convolve({ width: 3, height: 3, kernel: CROSS }),
    ffmpeg: `convolution=${Array(3).fill(CROSS.join(' ')).join(':')}`,
  },
  {
    name: 'median',
    ours: (filters) => filters.median(),
    sharp: (image) => image.median(3),
    ffmpeg: 'median',
  },
  {
    name: '3D LUT',
    ours: (filters) => filters.lut({ table: filters.parseCube(cubeFile()) }),
    ffmpeg: 'lut3d=warm.cube',
  },
  resize(1280, 720),
  resize(320, 180),
  { ...blur(16, 4), file: 'jpeg' },
  { ...resize(320, 180), file: 'jpeg' },
  { ...contrast(HD), file: 'png' },
  {
    name: 'develop',
    size: [6000, 4000],
    // sharp saturates in another space, and clips each channel by itself.
    alike: 28,
    file: 'jpeg',
    ours: (filters) => filters.develop({ exposure: 0.5, saturation: 0.1 }),
    // Above the toe of sRGB's curve, a gain in light is a straight line in levels.
    sharp: (image) =>
      image.linear(2 ** (0.5 / 2.4), 0.055 * 255 * (2 ** (0.5 / 2.4) - 1)).modulate({ saturation: 1.1 }),
  },
];

async function decoded(bytes) {
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { ...info, data };
}

const floorOf = ({ passes }, source, library) => (passes ? source.pipe(bareReads(library, passes)) : source);

/** A contender's `run` does the job once, or its `time` gives what once takes in a run of `frames`. `pixels` turns what it made into RGBA; a floor has none. */
function onPixels(job, image, { context, library, folder }) {
  const { width, height, data } = image;
  const source = new library.FrameSource({ context });
  const filter = source.pipe(job.ours(library.filters));
  const floor = floorOf(job, source, library);
  const opaque = new Uint8Array(data.filter((_, index) => index % 4 < 3));
  const init = { format: 'RGBX', codedWidth: width, codedHeight: height };
  const withSharp = (rgb = opaque) => job.sharp(sharp(rgb, { raw: { width, height, channels: 3 } }));

  writeFileSync(join(folder, 'in.raw'), data);
  const input = `-v error -f rawvideo -pix_fmt rgb0 -s ${width}x${height} -stream_loop -1 -i in.raw`.split(
    ' ',
  );
  const ffmpeg = (frames, output) =>
    execFileSync('ffmpeg', [...input, '-vf', job.ffmpeg, '-frames:v', String(frames), ...output.split(' ')], {
      cwd: folder,
      maxBuffer: Infinity,
    });
  const spent = (count) => timed(() => ffmpeg(count, '-pix_fmt rgb0 -f null -'));
  const ours = (into) => (source.push(data, init), library.capture(filter, { into }));
  const shrinkOnLoad = async () => {
    const picture = await library.Picture.load(image, { context, maxSize: job.maxSize });
    return library.capture(picture).finally(() => picture.dispose());
  };
  let kept, copied;
  return [
    job.maxSize && { name: 'Framepipe, with maxSize', run: shrinkOnLoad, pixels: Object },
    {
      // ffmpeg reuses its buffers too.
      name: 'Framepipe',
      run: async () => (kept = await ours(kept?.data)),
      pixels: Object,
      dispose: () => [source, filter, floor].forEach((node) => node.dispose()),
    },
    { name: 'Framepipe, to a new array', run: ours, pixels: Object },
    {
      name: `The floor: ${job.passes ? 'its reads alone' : 'one copy'}`,
      run: async () => (
        source.push(data, init),
        (copied = await library.capture(floor, { into: copied?.data }))
      ),
    },
    job.sharp && {
      name: 'sharp',
      run: () => withSharp().raw().toBuffer(),
      pixels: async () => decoded(await withSharp().png({ compressionLevel: 0 }).toBuffer()),
    },
    job.passes && {
      name: 'sharp, from and to RGBA',
      run: () =>
        job
          .sharp(sharp(data, { raw: { width, height, channels: 4 } }))
          .raw()
          .toBuffer(),
    },
    job.maxSize && {
      name: 'The floor: sharp drops alpha, and then shrinks',
      async run() {
        const rgba = sharp(data, { raw: { width, height, channels: 4 } });
        const rgb = await rgba.removeAlpha().raw().toBuffer();
        return withSharp(rgb).ensureAlpha().raw().toBuffer();
      },
    },
    {
      name: 'ffmpeg',
      time: async (frames) => ((await spent(frames + 1)) - (await spent(1))) / frames,
      pixels: (_, like) => ({ ...like, data: ffmpeg(1, '-pix_fmt rgba -f rawvideo -') }),
    },
  ].filter(Boolean);
}

async function onFiles(job, { width, height, data }, { context, library }) {
  const input = sharp(data, { raw: { width, height, channels: 4 } });
  const bytes = await input.removeAlpha().toFormat(job.file).toBuffer();
  async function ours(maxSize, isFloor) {
    const picture = await library.Picture.load(bytes, { context, maxSize });
    const filter = maxSize
      ? picture
      : isFloor
        ? floorOf(job, picture, library)
        : picture.pipe(job.ours(library.filters));
    const blob = await library.captureBlob(filter, { type: `image/${job.file}` });
    for (const node of [picture, filter]) node.dispose();
    return blob.arrayBuffer();
  }
  async function bareCodecs() {
    const { data, info } = await sharp(bytes)
      .resize(job.maxSize)
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const raw = { width: info.width, height: info.height, channels: 4 };
    return sharp(data, { raw }).removeAlpha().toFormat(job.file).toBuffer();
  }
  return [
    job.maxSize && { name: 'Framepipe, with maxSize', run: () => ours(job.maxSize), pixels: decoded },
    { name: 'Framepipe', run: ours, pixels: decoded },
    { name: 'sharp', run: () => job.sharp(sharp(bytes)).toFormat(job.file).toBuffer(), pixels: decoded },
    { name: 'The floor: sharp decodes, and then encodes', run: bareCodecs },
    job.passes &&
      !job.maxSize && { name: 'The floor: that, and its reads alone', run: () => ours(undefined, true) },
  ].filter(Boolean);
}

async function timed(run) {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

async function timeEach(run, frames) {
  await run();
  let spent = 0;
  for (let frame = 0; frame < frames; frame++) spent += await timed(run);
  return spent / frames;
}

async function race(contenders, frames, alike = ALIKE) {
  const results = [];
  let ours;
  // This also warms them up.
  for (const { name, run, pixels } of contenders) {
    const made = await run?.();
    const picture = await pixels?.(made, ours);
    const quality = ours && picture && psnr(picture, ours);
    results.push({ name, psnr: quality, right: quality === undefined || quality >= alike });
    ours ??= picture;
  }
  const times = contenders.map(() => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [index, { run, time }] of contenders.entries())
      times[index].push(await (time?.(frames) ?? timeEach(run, frames)));
  for (const contender of contenders) contender.dispose?.();
  return results.map((result, index) => ({ ...result, ...summaryOf(times[index]) }));
}

/** Gives `[{ name, results }]` for the jobs whose names contain `only`. Ours is the first of each job's results. */
async function runJobs(only = '') {
  const nameOf = ({ name, file, size = HD }) =>
    `Node: ${file ? `${file.toUpperCase()} file, ` : ''}${name}, ${size.join('×')}`;
  const parts = only.toLowerCase().split('|');
  const jobs = JOBS.filter((job) => parts.some((part) => nameOf(job).toLowerCase().includes(part)));
  if (!jobs.length) return [];
  const library = await loadBundled();
  const context = await library.createHeadlessContext();
  const folder = mkdtempSync(join(tmpdir(), 'framepipe-'));
  const images = {};
  const tables = [];
  // Or it would answer a repeated job from memory.
  sharp.cache(false);
  try {
    writeFileSync(join(folder, 'warm.cube'), cubeFile());
    for (const job of jobs) {
      const { size = HD } = job;
      const image = (images[size] ??= photo(...size));
      const contenders = await (job.file ? onFiles : onPixels)(job, image, { context, library, folder });
      tables.push({
        name: nameOf(job),
        results: await race(contenders, Math.ceil(TURN_PIXELS / (size[0] * size[1])), job.alike),
      });
    }
    return tables;
  } finally {
    context.dispose();
    rmSync(folder, { recursive: true });
  }
}

/** The same from a process of their own, where the caller's heap does not slow the garbage collector. */
export default async function runNodeJobs(only) {
  const child = fork(import.meta.filename, [only], { serialization: 'advanced' });
  const exited = once(child, 'close').then(() => Promise.reject(new Error('The Node jobs failed.')));
  const [tables] = await Promise.race([once(child, 'message'), exited]);
  return tables;
}

if (process.argv[1] === import.meta.filename) {
  const tables = await runJobs(process.argv[2]);
  if (process.send) await new Promise((resolve) => process.send(tables, resolve));
  else console.log(timesTable(tables));
  process.exit();
}
