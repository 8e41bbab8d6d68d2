import { absoluteUrl } from '../../base/url.js';
import { abortable } from '../../base/abort.js';
import type { Progress } from '../load.js';

interface Download {
  /** Nothing, if it stalled. */
  readonly bytes: Promise<Uint8Array | undefined>;
  readonly controller: AbortController;
  /** One for each caller that waits for it. */
  readonly listeners: Set<Progress>;
  received?: Uint8Array;
}

/** A relative address names another file once the page's own has changed. */
function keyOf(address: string): string {
  return absoluteUrl(address, globalThis.document?.baseURI);
}

/** Reads one file, and calls `onProgress` whenever some of it comes. */
type Load = (address: string, signal: AbortSignal, onProgress: Progress) => Promise<Uint8Array>;

/** An LRU cache of files, within a number of bytes. Callers of one address share one download. */
export class FileCache {
  private total = 0;
  /** Least recently used first. */
  private readonly files = new Map<string, Uint8Array>();
  private readonly downloads = new Map<string, Download>();

  constructor(
    private readonly limit: number,
    /** Seconds of silence after which a download is given up. */
    private readonly stallTimeout: number,
    private readonly load: Load,
  ) {}

  get bytes(): number {
    return this.total;
  }

  /** Asks again if the download stalls, so that one dead connection does not fail all who share it. */
  async get(address: string, signal: AbortSignal, onProgress?: Progress): Promise<Uint8Array> {
    return (await this.tryOnce(address, signal, onProgress)) ?? this.get(address, signal, onProgress);
  }

  /** Gives nothing if the download stalls. A download is aborted once nobody waits for it. */
  async tryOnce(
    address: string,
    signal: AbortSignal,
    onProgress?: Progress,
  ): Promise<Uint8Array | undefined> {
    const key = keyOf(address);
    const known = this.files.get(key);
    if (known) return this.keep(key, known);
    const download = this.downloads.get(key) ?? this.start(key, address);
    const listener: Progress = (received) => onProgress?.(received);
    download.listeners.add(listener);
    if (download.received) listener(download.received);
    try {
      const bytes = await abortable(signal, () => download.bytes);
      return bytes && this.keep(key, bytes);
    } finally {
      download.listeners.delete(listener);
      if (!download.listeners.size) download.controller.abort();
    }
  }

  /** Resolves once the downloads that are under way, of other files, have ended. */
  async untilOthersEnd(address: string): Promise<void> {
    if (this.downloads.has(keyOf(address))) return;
    await Promise.allSettled(Array.from(this.downloads.values(), ({ bytes }) => bytes));
  }

  /** The next caller downloads it afresh, even if it is on its way. */
  evict(address: string): void {
    const key = keyOf(address);
    this.downloads.delete(key);
    this.drop(key);
  }

  clear(): void {
    this.files.clear();
    this.total = 0;
  }

  private start(key: string, address: string): Download {
    const controller = new AbortController();
    const { signal } = controller;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const restartTimer = (): void => {
      clearTimeout(timer);
      if (!signal.aborted) timer = setTimeout(() => controller.abort(), this.stallTimeout * 1e3);
    };
    const bytes = new Promise<Uint8Array | undefined>((resolve, reject) => {
      signal.addEventListener('abort', () => {
        clearTimeout(timer);
        if (this.downloads.get(key)?.controller === controller) this.downloads.delete(key);
        resolve(undefined);
      });
      const onProgress: Progress = (received) => {
        restartTimer();
        download.received = received;
        for (const listener of download.listeners) listener(received);
      };
      this.load(address, signal, onProgress).then(resolve, reject);
    });
    // Its caller may have left before it fails.
    bytes.catch(() => {});
    restartTimer();
    const download: Download = { bytes, controller, listeners: new Set() };
    this.downloads.set(key, download);
    return download;
  }

  private keep(key: string, bytes: Uint8Array): Uint8Array {
    this.drop(key);
    if (bytes.length > this.limit) return bytes;
    this.files.set(key, bytes);
    this.total += bytes.length;
    for (const oldest of this.files.keys()) {
      if (this.total <= this.limit) break;
      this.drop(oldest);
    }
    return bytes;
  }

  private drop(key: string): void {
    this.total -= this.files.get(key)?.length ?? 0;
    this.files.delete(key);
  }
}
