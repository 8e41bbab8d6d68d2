import { coded, disposedError, FramepipeError } from '../../base/errors.js';
import { sleep } from '../time/playback-clock.js';
import { BlockCache } from './block-cache.js';
import type { ByteReader } from './byte-reader.js';
import { Download, type RemoteFile } from './download.js';

/** How often a request is repeated when a server that has answered before stops doing so. */
const [RETRIES, RETRY_MS] = [2, 250];
const CACHE_BYTES = 2 ** 25;
const READ_AHEAD = 2 ** 22;
/** Bytes this near are waited for, rather than asked for anew. */
const NEAR_BYTES = 2 ** 18;
/** Picture and sound may lie far apart. */
const MAX_DOWNLOADS = 2;

/** Reads a remote file in bounded memory. With no `Range`, it goes back by downloading the file again. */
export class HttpReader implements ByteReader {
  private readonly file: RemoteFile;
  private downloads: Download[] = [];
  /** The last download that was started only to read ahead. */
  private aheadFrom?: number;
  private isClosed = false;

  constructor(
    url: string,
    readonly timeout: number,
  ) {
    this.file = { url, timeout, cache: new BlockCache(CACHE_BYTES) };
  }

  /** Where the server does not say, the file is read to its end. */
  async size(): Promise<number> {
    for (let at = 0; this.file.size === undefined;) at += (await this.bytesAt(at, READ_AHEAD + at)).length;
    return this.file.size;
  }

  get hasSize(): boolean {
    return this.file.size !== undefined;
  }

  /** Whatever has come from `at` on, with no need of the size. Nothing, at the end. */
  readSome(at: number): Promise<Uint8Array> {
    return this.bytesAt(at, at + READ_AHEAD);
  }

  async read(start: number, end: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(end - start);
    for (let at = start; at < end;) {
      const part = (await this.bytesAt(at, end + READ_AHEAD)).subarray(0, end - at);
      bytes.set(part, at - start);
      at += part.length;
    }
    this.readAhead(end);
    return bytes;
  }

  interrupt(): void {
    const reason = new FramepipeError('ABORTED', 'The read was given up for a later call.');
    for (const download of this.downloads) if (download.isAwaited) download.stop(reason);
  }

  close(): void {
    this.isClosed = true;
    for (const download of this.downloads) download.stop();
    this.file.cache.clear();
  }

  /** Some bytes from `at` on. None, if that turns out to be the end. */
  private async bytesAt(at: number, wanted: number): Promise<Uint8Array> {
    const { file } = this;
    for (let failures = 0, reached = -1; ;) {
      if (this.isClosed) throw disposedError('Movie');
      const bytes = file.cache.read(at);
      if (bytes.length || at >= (file.size ?? Infinity)) return bytes;
      const gap = file.cache.gapIn(at, at + 1)!;
      const download = this.downloadOf(gap, wanted);
      try {
        await download.progress();
        // A server may cut its answers short, so long as each brings something.
        if (!download.isOver || file.cache.read(at).length || at >= file.size!) continue;
        if (download.position <= Math.max(reached, gap)) throw new Error('The answer ended early.');
        reached = download.position;
      } catch (cause) {
        const isFinal = ['TIMED_OUT', 'ABORTED'].includes((cause as FramepipeError).code);
        if (isFinal || file.hasRanges === undefined || ++failures > RETRIES)
          throw coded(cause, 'LOAD_FAILED', `${file.url.slice(0, 200)} stopped arriving. Check the network.`);
        await sleep(failures * RETRY_MS);
      }
    }
  }

  /** A failure here is met again, and reported, if those bytes are needed. */
  private readAhead(from: number): void {
    const gap = this.file.cache.gapIn(from, Math.min(from + READ_AHEAD / 2, this.file.size!));
    if (gap === undefined || gap === this.aheadFrom || this.isClosed) return;
    this.downloadOf((this.aheadFrom = gap), from + READ_AHEAD);
  }

  private downloadOf(at: number, wanted: number): Download {
    const reach = this.file.hasRanges ? NEAR_BYTES : Infinity;
    const running = this.downloads.filter(({ isOver }) => !isOver);
    const serving = running.filter(({ position }) => position <= at && at - position <= reach);
    const download =
      serving.sort((a, b) => b.position - a.position)[0] ??
      new Download(this.file, this.file.hasRanges ? at : 0);
    this.downloads = [download, ...running.filter((other) => other !== download)];
    for (const old of this.downloads.slice(MAX_DOWNLOADS)) if (!old.isAwaited) old.stop();
    download.extendTo(wanted);
    return download;
  }
}
