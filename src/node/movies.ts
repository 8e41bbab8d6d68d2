import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { MovieFiles } from '../core/adapters.js';
import { optional } from './optional.js';

/** Gives mediabunny the codecs that Node lacks, and the means to reach files by path. */
export async function loadMovieFiles(): Promise<MovieFiles> {
  const { registerMediabunnyServer } = await optional(
    '@mediabunny/server',
    'Reading and writing movies',
    () => import('@mediabunny/server'),
  );
  registerMediabunnyServer({ hardwareContext: null });
  const { FilePathSource, FilePathTarget } = await import('mediabunny');
  return {
    source: (path) => new FilePathSource(path.startsWith('file:') ? fileURLToPath(path) : path),
    async target(path) {
      const partial = `${path}.${randomUUID().slice(0, 8)}.part`;
      // Made now, so that a folder that is missing or locked is found before any work is done.
      await writeFile(partial, '', { flag: 'wx' });
      let isWhole = false;
      return {
        target: new FilePathTarget(partial),
        commit() {
          isWhole = true;
          return rename(partial, path);
        },
        // A whole file that could not be renamed is left where the error says it is.
        discard: async () => (isWhole ? undefined : rm(partial, { force: true })),
      };
    },
  };
}
