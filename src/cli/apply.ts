import { basename, extname, join } from 'node:path';
import { coded } from '../base/errors.js';
import { FrameSource, Movie, Picture } from '../sources/index.js';
import {
  ASSETS_FLAG,
  CODEC_FLAG,
  EXIT,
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
  filesAmong,
  isFolder,
  isPicture,
  PICTURE_TYPES,
  writeWhole,
} from './files.js';
import { openProject, type Project } from './project.js';
import { writeMovie, writePicture } from './write.js';

interface Task {
  readonly input: string;
  readonly output: string;
}

const isWritable = (path: string): boolean =>
  PICTURE_TYPES.has(extensionOf(path)) || CONTAINERS.has(extensionOf(path));

export const apply: Command = {
  operands: ['PRESET', 'INPUT...'],
  help: "Apply a preset to pictures and movies, or to folders of them. Each in turn is its asset 'input'.\nOUTPUT is a file if there is one input file, and else a folder. A file that fails does not stop the rest.",
  flags: { ...OUTPUT_FLAGS, ...QUALITY_FLAG, ...CODEC_FLAG, ...ASSETS_FLAG },

  async run(job) {
    const { operands, terminal, context, signal } = job;
    const [preset, ...inputs] = operands;
    const tasks = await tasksOf(inputs, job.flags.output as string);
    const project = await openProject(job, preset!, 'input');
    // A bad preset is one error, not one for each file.
    project.load({ input: new FrameSource({ context }) }).dispose();
    const originals = [...project.files, ...tasks.map(({ input }) => input)];
    const written: string[] = [];
    const failed: { input: string; code: string; message: string }[] = [];
    for (const [index, task] of tasks.entries()) {
      const onProgress = (share: number): void =>
        terminal.progress((index + share) / tasks.length, basename(task.input));
      onProgress(0);
      try {
        checkFree(job, task.output, originals);
        await applyTo(job, project, task, onProgress);
        written.push(task.output);
      } catch (cause) {
        if (signal.aborted || cause instanceof UsageError) throw cause;
        const { code, message } = coded(cause, 'ENCODE_FAILED', `${task.output} could not be written.`);
        failed.push({ input: task.input, code, message });
        terminal.say(`${task.input}: ${message}`);
      }
    }
    const summary = `Wrote ${written.length} of ${tasks.length} files.`;
    return { summary, report: { written, failed }, exitCode: failed.length ? EXIT.failed : EXIT.done };
  },
};

async function tasksOf(inputs: readonly string[], output: string): Promise<Task[]> {
  if (
    inputs.length === 1 &&
    !isFolder(inputs[0]!) &&
    !isFolder(output) &&
    extname(output) &&
    !/[\\/]$/.test(output)
  )
    return [{ input: inputs[0]!, output }];
  const files = await filesAmong(inputs, 'picture or movie', (file) => isWritable(file) || isPicture(file));
  const sources = new Map<string, string>();
  return files.map((input) => {
    const name = basename(input) + (isWritable(input) ? '' : isPicture(input) ? '.png' : '.mp4');
    if (sources.has(name))
      throw new UsageError(
        `${sources.get(name)} and ${input} would both be written as ${name}. Give each its own output folder.`,
      );
    sources.set(name, input);
    return { input, output: join(output, name) };
  });
}

async function applyTo(
  job: Job,
  project: Project,
  task: Task,
  onProgress: (share: number) => void,
): Promise<void> {
  const options = { context: job.context, signal: job.signal };
  const input = await (isPicture(task.input)
    ? Picture.load(task.input, options)
    : Movie.open(task.input, options));
  try {
    const look = project.load({ input });
    await writeWhole(job, task.output, [], (to) =>
      input instanceof Movie
        ? writeMovie(job, look, input, { to }, { onProgress })
        : writePicture(job, look, to),
    ).finally(() => look.dispose());
  } finally {
    input.dispose();
  }
}
