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
    target: (path) => new FilePathTarget(path),
  };
}
