import { absoluteUrl } from '../../base/url.js';
import { abortable } from '../../base/abort.js';

interface Download {
  readonly bytes: Promise<Uint8Array>;
  readonly controller: AbortController;
  waiting: number;
}

/** A relative address names another file once the page's own has changed. */
function keyOf(address: string): string {
  return absoluteUrl(address, globalThis.document?.baseURI);
}

/** Keeps the files used most lately, within a number of bytes. Callers of one address share one download. */
export class FileCache {
  private total = 0;
  /** From the least lately used. */
  private readonly files = new Map<string, Uint8Array>();
  private readonly downloads = new Map<string, Download>();

  constructor(
    private readonly limit: number,
    private readonly load: (address: string, signal: AbortSignal) => Promise<Uint8Array>,
  ) {}

  get bytes(): number {
    return this.total;
  }

  /** A download is aborted once nobody waits for it. */
  async get(address: string, signal: AbortSignal | undefined): Promise<Uint8Array> {
    const key = keyOf(address);
    const known = this.files.get(key);
    if (known) return this.keep(key, known);
    const download = this.downloads.get(key) ?? this.start(address);
    this.downloads.set(key, download);
    download.waiting++;
    try {
      return this.keep(key, await abortable(signal, () => download.bytes));
    } finally {
      if (!--download.waiting) {
        download.controller.abort();
        this.downloads.delete(key);
      }
    }
  }

  forget(address: string): void {
    const key = keyOf(address);
    this.total -= this.files.get(key)?.length ?? 0;
    this.files.delete(key);
  }

  clear(): void {
    this.files.clear();
    this.total = 0;
  }

  private start(address: string): Download {
    const controller = new AbortController();
    const download = { bytes: this.load(address, controller.signal), controller, waiting: 0 };
    // Its caller may have left before it fails.
    download.bytes.catch(() => {});
    return download;
  }

  private keep(key: string, bytes: Uint8Array): Uint8Array {
    this.forget(key);
    if (bytes.length > this.limit) return bytes;
    this.files.set(key, bytes);
    this.total += bytes.length;
    for (const oldest of this.files.keys()) if (this.total > this.limit) this.forget(oldest);
    return bytes;
  }
}
