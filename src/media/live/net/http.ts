import { FramepipeError } from '../../../base/errors.js';
import { silenceError } from '../../bytes/download.js';
import { isBlockedByCors } from '../../fetch.js';
import { ByteQueue, tooLarge } from '../demux/byte-queue.js';
import { checkAddress, interruption, nameOf } from './address.js';

/** A playlist or a segment. */
const MAX_FILE_BYTES = 2 ** 28;

export interface Access {
  readonly headers?: Readonly<Record<string, string>>;
  readonly credentials?: RequestCredentials;
}

/** Fetches a stream and what it points to. No message quotes the platform's own, which may hold the whole address. */
export class HttpClient {
  private readonly headers: Headers;

  constructor(
    private readonly root: URL,
    private readonly access: Access,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.headers = new Headers(access.headers);
    // `fetch` refuses an address with a password in it.
    const login = `${root.username}:${root.password}`.replace(/%([\da-f]{2})/gi, (_, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    );
    if (login !== ':' && !this.headers.has('Authorization'))
      this.headers.set('Authorization', `Basic ${btoa(login)}`);
  }

  async request(address: string | URL, signal = this.signal): Promise<Response> {
    const url = checkAddress(address);
    url.username = url.password = '';
    const { access } = this;
    // A playlist may point anywhere, and the caller's secrets are for the server that they named.
    const headers = url.origin === this.root.origin ? this.headers : undefined;
    const response = await fetch(url, { signal, headers, credentials: access.credentials }).catch(
      async () => {
        if (!(await isBlockedByCors(url, signal))) throw interruption(nameOf(url), 'could not be reached');
        const remedy =
          'Have its server send Access-Control-Allow-Origin, and allow any headers or credentials.';
        throw new FramepipeError(
          'BLOCKED_ORIGIN',
          `${nameOf(url)} does not allow this page to read it. ${remedy}`,
        );
      },
    );
    if (response.ok) return response;
    response.body?.cancel().catch(() => {});
    throw statusError(nameOf(url), response.status);
  }

  /** `url` is where redirects led. `timeout` is how many seconds the server may stay silent. */
  async download(address: string | URL, timeout?: number): Promise<{ url: string; bytes: Uint8Array }> {
    const stopper = new AbortController();
    this.signal?.addEventListener('abort', () => stopper.abort(), { signal: stopper.signal });
    if (this.signal?.aborted) stopper.abort();
    const name = nameOf(checkAddress(address));
    let timer: ReturnType<typeof setTimeout> | undefined;
    const heard = (): void => {
      clearTimeout(timer);
      if (timeout) timer = setTimeout(() => stopper.abort(), timeout * 1e3);
    };
    try {
      heard();
      const { body, url } = await this.request(address, stopper.signal);
      const queue = new ByteQueue();
      if (body) await readRest(new ChunkReader(body, name), queue, heard);
      return { url, bytes: queue.take() };
    } catch (error) {
      throw timeout && stopper.signal.aborted ? silenceError(name, timeout) : error;
    } finally {
      clearTimeout(timer);
      stopper.abort();
    }
  }
}

function statusError(name: string, status: number): FramepipeError {
  if (status >= 500 || status === 408 || status === 429) return interruption(name, `answered ${status}`);
  const remedy = [401, 403].includes(status)
    ? 'Check its token, or pass { headers } or { credentials }.'
    : 'Check the address, and that the stream is being published.';
  return new FramepipeError('LOAD_FAILED', `${name} answered ${status}. ${remedy}`);
}

/** Reads a stream's chunks, with coded errors. */
export class ChunkReader {
  private readonly reader: ReadableStreamDefaultReader<unknown>;

  constructor(
    stream: ReadableStream<unknown>,
    private readonly name: string,
  ) {
    this.reader = stream.getReader();
  }

  /** Nothing at the end. */
  async next(): Promise<Uint8Array | undefined> {
    const { value, done } = await this.reader.read().catch((cause: unknown) => {
      throw cause instanceof FramepipeError ? cause : interruption(this.name, 'broke off');
    });
    if (done) return;
    if (value instanceof ArrayBuffer) return new Uint8Array(value);
    if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      'The stream gave something other than bytes. Enqueue Uint8Arrays.',
    );
  }

  cancel(): void {
    this.reader.cancel().catch(() => {});
  }
}

export async function readRest(reader: ChunkReader, queue: ByteQueue, heard?: () => void): Promise<void> {
  for (let chunk; (chunk = await reader.next()); queue.push(chunk)) {
    heard?.();
    if (queue.length + chunk.length <= MAX_FILE_BYTES) continue;
    reader.cancel();
    throw tooLarge('a playlist or segment', MAX_FILE_BYTES);
  }
}
