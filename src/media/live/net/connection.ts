import { FramepipeError } from '../../../base/errors.js';
import { lazy } from '../../../base/lazy.js';
import { ByteQueue } from '../demux/byte-queue.js';
import { loadDemuxer } from '../demux/load.js';
import * as sniff from '../demux/sniff.js';
import type { DemuxerOutput } from '../packets.js';
import { interruption, isSocketAddress, nameOf } from './address.js';
import { ChunkReader, HttpClient, readRest, type Access } from './http.js';
import { connectSocket } from './socket.js';

/** A raw stream names its codec only at a key picture. */
const MAX_SNIFFED_BYTES = 2 ** 23;
/** Some live servers claim this length or more, for players that insist on one. */
const ENDLESS_BYTES = 2 ** 31 - 1;

export type LiveSource = URL | ReadableStream<unknown>;

export interface ConnectionHost {
  readonly output: DemuxerOutput;
  /** Whether the stream has played before, so that it is known to be live. */
  readonly hasPlayed: boolean;
  received(byteCount: number): void;
  identified(format: sniff.LiveFormat): void;
}

export const sourceName = (source: LiveSource): string =>
  source instanceof URL ? nameOf(source) : 'The stream';

/** Reads one connection to its end. It gives true if the stream itself has said that it is over. */
export async function readConnection(
  source: LiveSource,
  host: ConnectionHost,
  options: Access & { readonly latency?: number },
  signal: AbortSignal,
): Promise<boolean> {
  const client = source instanceof URL && !isSocketAddress(source) && new HttpClient(source, options, signal);
  const response = client ? await client.request(source) : undefined;
  const body = response ? response.body : source instanceof URL ? connectSocket(source) : source;
  const name = sourceName(source);
  if (!body) throw interruption(name, 'sent nothing');
  const reader = new ChunkReader(body, name);
  signal.addEventListener('abort', () => reader.cancel());
  const queue = new ByteQueue();
  const format = await identify(reader, queue, name);
  host.identified(format);
  if (format === 'hls') {
    if (!client) throw new FramepipeError('INVALID_ARGUMENT', 'The stream is an HLS playlist. Pass its URL.');
    await readRest(reader, queue);
    const { readHls } = await lazy('HLS', import('../demux/hls.js'));
    const fetch = async (url: string): Promise<Uint8Array> => {
      const { bytes } = await client.download(url);
      host.received(bytes.length);
      return bytes;
    };
    const check = (isLive: boolean): void => {
      if (!isLive && !host.hasPlayed) throw sniff.recordingError('a finished HLS playlist');
    };
    const playlist = { url: response!.url, bytes: queue.take(), fetch };
    await readHls(playlist, host.output, { signal, check, latency: options.latency });
    return true;
  }
  const length = Number(response?.headers.get('Content-Length') ?? Infinity);
  // Movie.open reads no raw stream.
  if (length < ENDLESS_BYTES && !format.startsWith('h26')) throw sniff.recordingError('a file');
  const demuxer = await loadDemuxer(format, host.output);
  for (
    let chunk: Uint8Array | undefined = queue.bytes;
    chunk && !signal.aborted;
    chunk = await reader.next()
  ) {
    host.received(chunk.length);
    demuxer.write(chunk);
  }
  if (!signal.aborted) demuxer.end?.();
  return !(source instanceof URL) || length < ENDLESS_BYTES;
}

/** Leaves what it has read in `queue`. */
async function identify(reader: ChunkReader, queue: ByteQueue, name: string): Promise<sniff.LiveFormat> {
  for (let chunk; queue.length < MAX_SNIFFED_BYTES && (chunk = await reader.next());) {
    const from = Math.max(0, queue.length - sniff.SNIFF_OVERLAP);
    queue.push(chunk);
    if (queue.length < sniff.START_BYTES) continue;
    const signed = from ? undefined : sniff.formatAtStart(queue.bytes);
    if (!from && !signed) sniff.refuseOthers(queue.bytes);
    const format = signed ?? sniff.formatWithin(queue.bytes.subarray(from));
    if (format) return format;
  }
  throw queue.length ? sniff.unknownFormatError() : interruption(name, 'sent nothing');
}
