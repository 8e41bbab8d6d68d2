import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { MovieFiles, PendingFile } from '../media/adapters.js';
import { nativeFrames } from './native-frames.js';
import { optional } from './optional.js';

/** Gives mediabunny the codecs that Node lacks, and the means to reach files by path. */
export async function loadMovieFiles(): Promise<MovieFiles> {
  const purpose = 'Reading and writing movies';
  const server = await optional('@mediabunny/server', purpose, () => import('@mediabunny/server'));
  const av = await optional('node-av', purpose, () => import('node-av'));
  server.registerMediabunnyServer({ hardwareContext: null });
  const { FilePathSource, FilePathTarget } = await import('mediabunny');
  return {
    // A failure while reading ahead would end the process. It is met again if those bytes are needed.
    source: (path) => new FilePathSource(pathOf(path), { handleUnhandledError: () => {} }),
    target: (path) => pendingFile(pathOf(path), (partial) => new FilePathTarget(partial)),
    ...nativeFrames(av, server),
  };
}

function pathOf(path: string): string {
  return path.startsWith('file:') ? fileURLToPath(path) : path;
}

async function pendingFile(path: string, targetAt: (path: string) => unknown): Promise<PendingFile> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.part`;
  // Made now, so that a folder that is missing or locked is found before any work is done.
  await writeFile(partial, '', { flag: 'wx' });
  let isWhole = false;
  return {
    target: targetAt(partial),
    commit() {
      isWhole = true;
      return rename(partial, path);
    },
    // A whole file that could not be renamed is left where the error says it is.
    discard: async () => (isWhole ? undefined : rm(partial, { force: true })),
  };
}
