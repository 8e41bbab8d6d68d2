import { writeFile } from 'node:fs/promises';
import type { Playable } from '../media/time/playable.js';
import { captureBlob } from '../readback/index.js';
import { MovieWriter, type MovieWriterOptions, type TranscodeOptions } from '../sinks/index.js';
import { numberFlag, UsageError, type Job } from './command.js';
import { CONTAINERS, extensionOf, PICTURE_TYPES } from './files.js';
import type { LoadedProject } from './project.js';

const PICTURE_QUALITY = 0.9;

function kindOf<Kind>(path: string, kinds: ReadonlyMap<string, Kind>): Kind {
  const kind = kinds.get(extensionOf(path));
  if (kind) return kind;
  throw new UsageError(
    `The output ends in '${extensionOf(path)}'. For this input, use one of ${[...kinds.keys()].join(', ')}.`,
  );
}

export async function saveBlob(path: string, blob: Blob): Promise<void> {
  await writeFile(path, new Uint8Array(await blob.arrayBuffer()));
}

export async function writePicture(job: Job, { picture }: LoadedProject, path: string): Promise<void> {
  const quality = numberFlag(job, 'quality', 0, 1) ?? PICTURE_QUALITY;
  await saveBlob(
    path,
    await captureBlob(picture, { type: kindOf(path, PICTURE_TYPES), quality, signal: job.signal }),
  );
}

export async function writeMovie(
  job: Job,
  { picture, mixer }: LoadedProject,
  driver: Playable,
  settings: MovieWriterOptions & { to: string },
  transcode: TranscodeOptions,
): Promise<void> {
  const codec = job.flags.codec as MovieWriterOptions['codec'];
  const quality = numberFlag(job, 'quality', 0, 1);
  const writer = new MovieWriter({
    container: kindOf(settings.to, CONTAINERS),
    codec,
    quality,
    audio: mixer,
    ...settings,
  });
  try {
    await picture.pipe(writer).transcode(driver, { ...transcode, signal: job.signal });
  } finally {
    writer.dispose();
  }
}
