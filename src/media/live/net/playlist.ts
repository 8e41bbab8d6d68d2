import { coded } from '../../../base/errors.js';
import type { ByteReader } from '../../bytes/byte-reader.js';
import type { Playlist } from '../demux/hls.js';
import { checkAddress } from './address.js';
import { HttpClient } from './http.js';

/** A finished playlist. With `files` it is on disk. One from the network never reaches the disk. */
export async function openPlaylist(
  address: string,
  files: ((path: string) => ByteReader) | undefined,
  timeout: number | undefined,
  signal: AbortSignal | undefined,
): Promise<Playlist> {
  if (files) {
    const fetch = (path: string): Promise<Uint8Array> => readFile(files(path), path);
    return { url: address, bytes: await fetch(address), fetch };
  }
  const root = checkAddress(address);
  const download = (url: string | URL): ReturnType<HttpClient['download']> =>
    new HttpClient(root, {}, signal).download(url, timeout);
  return { ...(await download(root)), fetch: async (url) => (await download(url)).bytes };
}

async function readFile(reader: ByteReader, path: string): Promise<Uint8Array> {
  try {
    return await reader.read(0, await reader.size());
  } catch (cause) {
    throw coded(
      cause,
      'LOAD_FAILED',
      `${path.slice(0, 200)} could not be read. Keep it beside its playlist.`,
    );
  } finally {
    reader.close?.();
  }
}
