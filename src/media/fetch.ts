import { coded, FramepipeError } from '../base/errors.js';
import { lazy } from '../base/lazy.js';

/** `fetch`, with a coded error that names the URL for anything but success. */
export async function fetchOk(
  url: string | URL,
  signal: AbortSignal | null | undefined,
  init?: RequestInit,
): Promise<Response> {
  const name = String(url).slice(0, 200);
  const response = await fetch(url, { ...init, signal }).catch(async (cause: unknown) => {
    throw (await isBlockedByCors(url, signal))
      ? coded(
          cause,
          'BLOCKED_ORIGIN',
          `${name} is on another origin, which does not allow this page to read it. Have its server send Access-Control-Allow-Origin.`,
        )
      : coded(
          cause,
          'LOAD_FAILED',
          `${name} could not be fetched. Check the address, and that its server allows CORS.`,
        );
  });
  if (response.ok && response.headers.get('content-type')?.includes('html'))
    await (await lazy('a check of the answer', import('./web-page.js'))).refuseWebPage(response, name);
  // 416 answers a range that starts at the end of the file.
  if (response.ok || response.status === 416) return response;
  void response.body?.cancel();
  throw new FramepipeError('LOAD_FAILED', `${name} answered ${response.status}. Check the address.`);
}

/** Browsers hide why a request failed. If the server answers one that needs no CORS, that was the reason. */
export async function isBlockedByCors(
  url: string | URL,
  signal: AbortSignal | null | undefined,
): Promise<boolean> {
  if (typeof location === 'undefined') return false;
  const answer = await fetch(url, { method: 'HEAD', mode: 'no-cors', signal }).catch(() => undefined);
  return answer?.type === 'opaque';
}
