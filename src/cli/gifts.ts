import { basename, join } from 'node:path';
import {
  FilePathTarget,
  Output,
  Quality,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from 'mediabunny';
import { argumentError } from '../base/errors.js';
import {
  AlphaVideo,
  checkAsset,
  packAlphaVideo,
  type AlphaVideoOptions,
  type PackOptions,
} from '../player/index.js';
import { capture, captureBlob } from '../readback/index.js';
import { Movie } from '../sources/index.js';
import {
  EXIT,
  numberFlag,
  OUTPUT_FLAGS,
  QUALITY_FLAG,
  UsageError,
  type Command,
  type Job,
} from './command.js';
import {
  checkFree,
  CONTAINERS,
  extensionOf,
  filesIn,
  isFolder,
  isPicture,
  writeInto,
  writeWhole,
} from './files.js';
import { complete, Soundtrack } from './soundtrack.js';
import { saveBlob } from './write.js';

const SIDE_FLAG = {
  'alpha-side': {
    value: 'SIDE',
    help: 'Where the mask is in a file with no metadata: left, right, top or bottom',
  },
} as const;

function openingOf({
  context,
  signal,
  flags,
}: Job): Pick<AlphaVideoOptions, 'context' | 'signal' | 'alphaSide'> {
  return { context, signal, alphaSide: flags['alpha-side'] as PackOptions['alphaSide'] };
}

export const pack: Command = {
  operands: ['INPUT...'],
  help: 'Pack a transparent gift. INPUT is a folder of PNGs, the PNGs themselves in order, or one movie with alpha,\nsuch as a WebM.',
  flags: {
    ...OUTPUT_FLAGS,
    format: { value: 'NAME', help: 'vap, the default, or side-by-side' },
    fps: { value: 'NUMBER', help: "Frames a second. Default: the movie's, or 30" },
    'alpha-scale': { value: '0.25..1', help: "For vap: the mask's size over the art's. Default 1" },
    ...SIDE_FLAG,
    ...QUALITY_FLAG,
  },

  async run(job) {
    const { operands, flags, context, signal, terminal } = job;
    const output = flags.output as string;
    const [first = ''] = operands;
    if (CONTAINERS.get(extensionOf(output)) !== 'mp4')
      throw new UsageError('A gift is an MP4. End the output in .mp4.');
    const files =
      operands.length === 1 && isFolder(first) ? (await filesIn(first)).filter(isPicture) : operands;
    if (!files.length) throw argumentError(`There is no picture in ${first}.`);
    await writeWhole(job, output, files, async (to) => {
      const movie =
        files.length === 1 && !isPicture(files[0]!)
          ? await Movie.open(first, { context, signal })
          : undefined;
      const { file } = await packAlphaVideo(movie ?? files, {
        ...openingOf(job),
        format: flags.format as PackOptions['format'],
        frameRate: numberFlag(job, 'fps', 1, 120),
        alphaScale: numberFlag(job, 'alpha-scale', 0.25, 1),
        quality: numberFlag(job, 'quality', 0, 1),
        onFrame: ({ index, time }) =>
          terminal.progress(
            Math.min(1, movie ? time / movie.duration : index / files.length),
            basename(output),
          ),
      });
      await saveBlob(to, file);
    });
    return { summary: `Wrote ${output}.`, report: { written: [output] } };
  },
};

export const unpack: Command = {
  operands: ['GIFT'],
  help: 'Unpack a gift into a folder of PNGs, or into a WebM with alpha. Its slots are left empty.',
  flags: { ...OUTPUT_FLAGS, ...SIDE_FLAG, ...QUALITY_FLAG },

  async run(job) {
    const [input = ''] = job.operands;
    const output = job.flags.output as string;
    const isWebm = extensionOf(output) === '.webm';
    if (!isWebm && (isPicture(output) || CONTAINERS.has(extensionOf(output))))
      throw new UsageError('Name a folder, or a .webm file, as the output.');
    const gift = await AlphaVideo.open(input, openingOf(job));
    const { frameCount, frameRate } = gift;
    const eachFrame = async (use: (index: number, time: number) => Promise<void>): Promise<void> => {
      for await (const { index, time } of gift.frames({ signal: job.signal })) {
        await use(index, time);
        job.terminal.progress(Math.min(1, (index + 1) / frameCount), basename(output));
      }
    };
    const nameOf = (index: number): string => `${String(index).padStart(5, '0')}.png`;
    if (isWebm) await writeWhole(job, output, [input], (to) => writeWebm(job, gift, to, eachFrame));
    else {
      checkFree(job, join(output, nameOf(0)));
      await writeInto(job, output, (scratch) =>
        eachFrame(async (index) => saveBlob(join(scratch, nameOf(index)), await captureBlob(gift))),
      );
    }
    return {
      summary: `Wrote ${frameCount} frames to ${output}.`,
      report: { written: [output], frameCount, frameRate },
    };
  },
};

async function writeWebm(
  job: Job,
  gift: AlphaVideo,
  to: string,
  eachFrame: (use: (index: number, time: number) => Promise<void>) => Promise<void>,
): Promise<void> {
  const { duration, frameRate } = gift;
  const output = new Output({ format: new WebMOutputFormat(), target: new FilePathTarget(to) });
  const quality = new Quality({ quality: numberFlag(job, 'quality', 0, 1) ?? 0.75 });
  const video = new VideoSampleSource({ codec: 'vp9', quality, alpha: 'keep' });
  output.addVideoTrack(video);
  const sound = await Soundtrack.addTo(output, 'webm', gift, job.context);
  await complete(output, sound, duration, () =>
    eachFrame(async (_, timestamp) => {
      const { data, width, height } = await capture(gift);
      const sample = new VideoSample(data, {
        format: 'RGBA',
        codedWidth: width,
        codedHeight: height,
        timestamp,
        duration: 1 / frameRate,
      });
      await video.add(sample).finally(() => sample.close());
      await sound?.reach(timestamp, duration);
    }),
  );
}

export const check: Command = {
  operands: ['GIFT'],
  help: 'Say what a gift holds, and what in it will look wrong or start slowly. With warnings, the exit code is 3.',
  flags: SIDE_FLAG,

  async run(job) {
    const { info, warnings } = await checkAsset(job.operands[0]!, openingOf(job));
    const { format, size, frameCount, slots } = info;
    const lines = [
      `${format}, ${size.join('×')}, ${frameCount} frames`,
      ...slots.map(({ name, type }) => `Slot: ${name} (${type})`),
      ...warnings.map(({ message }) => `Warning: ${message}`),
    ];
    return {
      summary: lines.join('\n'),
      report: { info, warnings },
      exitCode: warnings.length ? EXIT.warned : EXIT.done,
    };
  },
};
