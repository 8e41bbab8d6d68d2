import { basename } from 'node:path';
import { invalidPreset } from '../preset/read-preset.js';
import { Clock, Movie } from '../sources/index.js';
import { playersAbove, type Player } from '../timeline/cut.js';
import { Timeline } from '../timeline/index.js';
import { ASSETS_FLAG, CODEC_FLAG, OUTPUT_FLAGS, QUALITY_FLAG, UsageError, type Command } from './command.js';
import { CONTAINERS, extensionOf, isPicture, writeWhole } from './files.js';
import { openProject, type LoadedProject } from './project.js';
import { noteRange, parseRange } from './ranges.js';
import { writeMovie, writePicture } from './write.js';

/** What gives a project its time. */
export interface Driver {
  readonly player: Player;
  readonly frameCount: number;
  /** Unless it is a movie, whose frames keep their own times. */
  readonly frameRate: number | undefined;
}

export function driverOf({ picture }: LoadedProject): Driver {
  const players = playersAbove(picture);
  const [player] = players;
  if (players.length === 1 && player instanceof Movie)
    return { player, frameCount: player.frameCount, frameRate: undefined };
  if (
    players.length === 1 &&
    (player instanceof Timeline || player instanceof Clock) &&
    player.duration < Infinity
  ) {
    const { duration, frameRate } = player;
    return { player, frameCount: Math.ceil(duration * frameRate - 1e-6), frameRate };
  }
  throw invalidPreset(
    'outputs',
    'need one timeline, movie or clock with an end, to give them time. Put the sources in a Timeline.',
  );
}

export const render: Command = {
  operands: ['PROJECT'],
  help: "Render a project as a movie, or one frame of it as a picture. A project is a preset whose assets are named by\ntheir files' paths.",
  flags: {
    ...OUTPUT_FLAGS,
    frames: { value: 'FIRST:END', help: 'Only these frames, counted from 0, with END left out. See join' },
    ...QUALITY_FLAG,
    ...CODEC_FLAG,
    ...ASSETS_FLAG,
    'dry-run': { help: 'Check the project and count its frames, and write nothing' },
  },

  async run(job) {
    const { flags, signal, terminal } = job;
    const output = flags.output as string;
    const project = await openProject(job, job.operands[0]!);
    const loaded = project.load();
    const isStill = isPicture(output) && !playersAbove(loaded.picture).length;
    const { player, frameCount = 1, frameRate } = isStill ? ({} as Partial<Driver>) : driverOf(loaded);
    if (flags.frames && !frameRate)
      throw new UsageError('--frames needs a project with a Timeline or a Clock.');
    const range = flags.frames === undefined ? undefined : parseRange(flags.frames as string, frameCount);
    const { first, end } = range ?? { first: 0, end: frameCount };
    const report = { frameCount, frameRate, first, end };
    if (flags['dry-run']) return { summary: `The project has ${frameCount} frames.`, report };

    const times = range ? { from: first / frameRate!, to: end / frameRate! } : {};
    const onProgress = (share: number): void => terminal.progress(share, basename(output));
    await writeWhole(job, output, project.files, async (to) => {
      if (isPicture(to)) {
        await player?.seek(times.from ?? 0, { signal });
        return writePicture(job, loaded, to);
      }
      // A mixer's files start with the output, so they would be out of step in a range. `join` adds them.
      const sound = first && loaded.mixer ? ({ audio: false } as const) : {};
      await writeMovie(job, loaded, player!, { to, frameRate, ...sound }, { ...times, onProgress });
      if (range && CONTAINERS.get(extensionOf(to)) === 'mp4') await noteRange(to, range);
    });
    return { summary: `Wrote ${output}.`, report: { written: [output], ...report } };
  },
};
