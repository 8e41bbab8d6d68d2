import { abortable } from '../../core/abort.js';

interface Download {
  readonly bytes: Promise<Uint8Array>;
  readonly controller: AbortController;
  waiting: number;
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
    const known = this.files.get(address);
    if (known) return this.keep(address, known);
    const download = this.downloads.get(address) ?? this.start(address);
    download.waiting++;
    try {
      return this.keep(address, await abortable(signal, () => download.bytes));
    } finally {
      if (!--download.waiting) {
        download.controller.abort();
        this.downloads.delete(address);
      }
    }
  }

  forget(address: string): void {
    this.total -= this.files.get(address)?.length ?? 0;
    this.files.delete(address);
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
    this.downloads.set(address, download);
    return download;
  }

  private keep(address: string, bytes: Uint8Array): Uint8Array {
    this.forget(address);
    if (bytes.length > this.limit) return bytes;
    this.files.set(address, bytes);
    this.total += bytes.length;
    for (const oldest of this.files.keys()) if (this.total > this.limit) this.forget(oldest);
    return bytes;
  }
}
