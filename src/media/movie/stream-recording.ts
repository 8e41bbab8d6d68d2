import { FramepipeError } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import type { Adapters } from '../adapters.js';
import { readUpTo, type ByteReader } from '../bytes/byte-reader.js';
import { HttpReader } from '../bytes/http-reader.js';
import { formatAtStart, liveError, TS_PACKET_BYTES } from '../live/demux/sniff.js';
import type { Chunks } from '../live/record/remux.js';
import { MAX_RECORDED_BYTES } from '../live/record/takes.js';
import type { MovieBytes } from './movie-bytes.js';

const HEAD_BYTES = 3 * TS_PACKET_BYTES;
const CHUNK_BYTES = 2 ** 20;

/** An MP4 of the file, if that is FLV, MPEG-TS or HLS. It throws for a stream that is still live. */
export async function remuxRecording(
  { name, reader, input }: MovieBytes,
  adapters: Adapters,
  signal: AbortSignal | undefined,
): Promise<Blob | undefined> {
  const address = typeof input === 'string' || input instanceof URL ? String(input) : undefined;
  if (/^(wss?|rt[sm]ps?):/i.test(address ?? '')) throw liveError();
  const format = formatAtStart(await headOf(reader));
  const mayBeLive = reader instanceof HttpReader && !reader.hasSize;
  if (!format || format === 'h264' || format === 'h265' || (format === 'fmp4' && !mayBeLive)) return;
  const remux = await lazy('recordings of streams', import('../live/record/remux.js'));
  let at = 0;
  const chunks: Chunks = {
    mayBeLive,
    next: () => partOf(reader, at, CHUNK_BYTES).then((part) => ((at += part.length), part)),
  };
  if (format === 'fmp4') return void (await remux.refuseLiveMp4(chunks));
  if (!mayBeLive && (await reader.size()) > MAX_RECORDED_BYTES) throw remux.tooLong(name);
  if (format !== 'hls') return remux.remuxFile(name, format, chunks);
  if (!address || /^(blob|data):/i.test(address))
    throw new FramepipeError('INVALID_ARGUMENT', `${name} is an HLS playlist. Pass its URL or path.`);
  const { openPlaylist } = await lazy('HLS', import('../live/net/playlist.js'));
  const files = reader instanceof HttpReader ? undefined : adapters.fileReader;
  return remux.remuxPlaylist(name, await openPlaylist(address, files, reader.timeout, signal), signal);
}

/** A remote file's size may be known only at its end, which a live one never reaches. */
function partOf(reader: ByteReader, at: number, length: number): Promise<Uint8Array> {
  return reader instanceof HttpReader ? reader.readSome(at) : readUpTo(reader, at, length);
}

async function headOf(reader: ByteReader): Promise<Uint8Array> {
  const head: number[] = [];
  for (let part; head.length < HEAD_BYTES && (part = await partOf(reader, head.length, HEAD_BYTES)).length;)
    head.push(...part.subarray(0, HEAD_BYTES));
  return Uint8Array.from(head);
}
