import { randomUUID } from 'node:crypto';
import { open, rename, rm, writeFile, type FileHandle } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { MovieFiles, PendingFile } from '../media/adapters.js';
import type { ByteReader } from '../media/bytes/byte-reader.js';
import { ffmpegDecoder } from './decoder.js';
import { nativeFrames } from './native-frames.js';
import { optional } from './optional.js';

let decoder: MovieFiles['Decoder'] | undefined;

/** Gives the codecs that Node lacks, and the means to reach files by path. */
export async function loadMovieFiles(): Promise<MovieFiles> {
  const purpose = 'Reading and writing movies';
  const server = await optional('@mediabunny/server', purpose, () => import('@mediabunny/server'));
  const av = await optional('node-av', purpose, () => import('node-av'));
  server.registerMediabunnyServer({ hardwareContext: null });
  const { FilePathTarget } = await import('mediabunny');
  return {
    Decoder: (decoder ??= ffmpegDecoder(av)),
    target: (path) => pendingFile(pathOf(path), (partial) => new FilePathTarget(partial)),
    ...nativeFrames(av, server),
  };
}

function pathOf(path: string): string {
  return path.startsWith('file:') ? fileURLToPath(path) : path;
}

/** Closes the file of a movie that was dropped with no `dispose`. Node complains if it has to. */
const dropped = /* @__PURE__ */ new FinalizationRegistry((close: () => void) => close());

export function fileReader(path: string): ByteReader {
  let file: Promise<FileHandle> | undefined;
  let size: Promise<number> | undefined;
  const opened = (): Promise<FileHandle> => (file ??= open(pathOf(path)));
  const close = (): void => void file?.then((handle) => handle.close()).catch(() => {});
  const reader: ByteReader = {
    size: () => (size ??= opened().then(async (handle) => (await handle.stat()).size)),
    async read(start, end) {
      const bytes = new Uint8Array(end - start);
      for (let at = 0; at < bytes.length;) {
        const { bytesRead } = await (await opened()).read(bytes, at, bytes.length - at, start + at);
        if (!bytesRead) throw new Error('The file has become shorter.');
        at += bytesRead;
      }
      return bytes;
    },
    close,
  };
  dropped.register(reader, close);
  return reader;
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
