import { basename } from 'node:path';
import { checkAsset, packAlphaVideo, type AlphaVideoOptions, type PackOptions } from '../player/index.js';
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
import { CONTAINERS, extensionOf, filesAmong, isPicture, writeWhole } from './files.js';
import { saveBlob } from './write.js';

export const SIDE_FLAG = {
  'alpha-side': {
    value: 'SIDE',
    help: 'Where the mask is in a file with no metadata: left, right, top or bottom',
  },
} as const;

export function openingOf({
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
    if (CONTAINERS.get(extensionOf(output)) !== 'mp4')
      throw new UsageError('A gift is an MP4. End the output in .mp4.');
    const files = await filesAmong(operands, 'picture', isPicture);
    await writeWhole(job, output, files, async (to) => {
      const movie =
        files.length === 1 && !isPicture(files[0]!)
          ? await Movie.open(files[0]!, { context, signal })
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
