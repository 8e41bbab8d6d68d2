import { existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { argumentError, FramepipeError } from '../base/errors.js';
import type { Job } from './command.js';

/** The pictures that can be written, by extension. */
export const PICTURE_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    '.jpg': 'image/jpeg',
    '.jpeg': 'image/jpeg',
    '.png': 'image/png',
    '.webp': 'image/webp',
    '.avif': 'image/avif',
  }),
);

/** The same for movies. */
export const CONTAINERS: ReadonlyMap<string, 'mp4' | 'webm'> = new Map(
  Object.entries({ '.mp4': 'mp4', '.m4v': 'mp4', '.mov': 'mp4', '.webm': 'webm', '.mkv': 'webm' } as const),
);

export const extensionOf = (path: string): string => extname(path).toLowerCase();

export const isPicture = (path: string): boolean =>
  PICTURE_TYPES.has(extensionOf(path)) || /\.(heic|heif|tiff?|svg)$/i.test(path);

export const isFolder = (path: string): boolean => !!statSync(path, { throwIfNoEntry: false })?.isDirectory();

/** Frame 2 comes before frame 10. Hidden files are left out. */
async function filesIn(folder: string): Promise<string[]> {
  const names = (await readdir(folder)).filter((name) => !name.startsWith('.'));
  const paths = names
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((name) => join(folder, name));
  return paths.filter((path) => !isFolder(path));
}

/** The files that are named, and those that are `wanted` in the folders that are. It throws if there is no `kind`. */
export async function filesAmong(
  paths: readonly string[],
  kind: string,
  wanted: (file: string) => boolean,
): Promise<string[]> {
  const found = await Promise.all(
    paths.map(async (path) => (isFolder(path) ? (await filesIn(path)).filter(wanted) : [path])),
  );
  if (found.some(({ length }) => length)) return found.flat();
  throw argumentError(`There is no ${kind} in ${paths.join(', ')}.`);
}

/** Throws unless a file may be written there. Not even `--force` replaces one of `inputs`. */
export function checkFree({ flags }: Job, path: string, inputs: readonly string[] = []): void {
  if (!existsSync(path)) return;
  const identityOf = (file: string): string => {
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    return `${stats?.dev} ${stats?.ino}`;
  };
  if (inputs.map(identityOf).includes(identityOf(path)))
    throw argumentError(`Writing ${path} would replace one of the originals. Choose another output.`);
  if (isFolder(path)) throw argumentError(`${path} is a folder. Name a file.`);
  if (!flags.force) throw argumentError(`${path} exists already. Pass --force to replace it.`);
}

/** Has `write` fill a hidden folder, and moves its files into `folder` only once all are whole. */
export async function writeInto(
  job: Job,
  folder: string,
  write: (scratch: string) => Promise<unknown>,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const scratch = await mkdtemp(join(folder, '.framepipe-'));
  try {
    await write(scratch);
    if (job.signal.aborted) throw new FramepipeError('ABORTED', 'It was interrupted.');
    const names = await readdir(scratch);
    for (const name of names) checkFree(job, join(folder, name));
    for (const name of names) await rename(join(scratch, name), join(folder, name));
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The same for one file. */
export async function writeWhole(
  job: Job,
  path: string,
  inputs: readonly string[],
  write: (partial: string) => Promise<unknown>,
): Promise<void> {
  checkFree(job, path, inputs);
  await writeInto(job, dirname(path), (scratch) => write(join(scratch, basename(path))));
}
