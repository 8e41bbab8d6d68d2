import { FramepipeError } from '../../../base/errors.js';

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/** For messages. It has no credentials and no query, which often holds a token. */
export function nameOf(url: URL): string {
  return `${url.protocol}//${url.host}${url.pathname}`.slice(0, 200);
}

export function isSocketAddress(url: URL): boolean {
  return /^wss?:$/.test(url.protocol);
}

/** Throws for an address that can never work from here. */
export function checkAddress(address: string | URL): URL {
  const here = (globalThis as { location?: Location }).location;
  let url: URL;
  try {
    url = new URL(address, globalThis.document?.baseURI ?? here?.href);
  } catch {
    const message =
      'The address is not a URL. Pass a whole http(s) or ws(s) one. For a file, use Movie.open.';
    throw new FramepipeError('INVALID_ARGUMENT', message);
  }
  if (/^(blob|data|file):$/.test(url.protocol))
    throw new FramepipeError(
      'UNSUPPORTED',
      `A ${url.protocol} URL is not a live stream. Open it with Movie.open.`,
    );
  if (!/^(http|ws)s?:$/.test(url.protocol)) {
    const remedy =
      'Have a media server, such as MediaMTX or SRS, pass it on as HTTP-FLV, fragmented MP4 or HLS.';
    throw new FramepipeError('UNSUPPORTED', `A web page cannot read ${url.protocol}// streams. ${remedy}`);
  }
  if (
    here?.origin.startsWith('https:') &&
    /^(http|ws):$/.test(url.protocol) &&
    !LOOPBACK.test(url.hostname)
  ) {
    const remedy = 'Serve the stream over https or wss, or through a proxy on this origin.';
    throw new FramepipeError('BLOCKED_ORIGIN', `An https page may not read ${nameOf(url)}. ${remedy}`);
  }
  return url;
}

/** A failure that may well be over by the next try. */
export class Interruption extends FramepipeError {}

export function interruption(name: string, problem: string): Interruption {
  return new Interruption(
    'LOAD_FAILED',
    `${name} ${problem}. Check the address, the server and the network.`,
  );
}
