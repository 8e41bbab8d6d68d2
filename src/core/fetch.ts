import { coded, FramepipeError } from './errors.js';

/** `fetch`, with a coded error that names the URL for anything but success. */
export async function fetchOk(url: string | URL, signal: AbortSignal | undefined): Promise<Response> {
  const name = String(url).slice(0, 200);
  const response = await fetch(url, { signal }).catch((cause: unknown) => {
    throw coded(
      cause,
      'LOAD_FAILED',
      `${name} could not be fetched. Check the address, and that its server allows CORS.`,
    );
  });
  if (response.ok) return response;
  throw new FramepipeError('LOAD_FAILED', `${name} answered ${response.status}. Check the address.`);
}
