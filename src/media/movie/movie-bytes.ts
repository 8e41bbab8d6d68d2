import { BlobSource, BufferSource, UrlSource, type Source } from 'mediabunny';
import { coded, FramepipeError, show } from '../../base/errors.js';
import type { MovieFiles } from '../adapters.js';
import { fetchOk } from '../fetch.js';
import { isBytes } from '../frames/planes.js';
import type { MovieInput } from './movie-options.js';

/** How often a request is repeated when a server that has answered before stops doing so. */
const RETRIES = 2;
/** How much of a remote file is kept in memory. */
const CACHE_BYTES = 2 ** 25;
/** A failure while reading ahead is met again, and reported, if those bytes are needed. */
const READING_AHEAD = { handleUnhandledError: () => {} };

/** Where a movie's bytes come from. */
export interface MovieBytes {
  /** For messages. */
  readonly name: string;
  readonly source: Source;
  /** What the caller gave. */
  readonly input: MovieInput;
}

/** With `files`, a string that is not a URL is a path. */
export function locateMovie(input: MovieInput, files: MovieFiles | undefined): MovieBytes {
  if (typeof input === 'string' || input instanceof URL) {
    const address = String(input);
    const isPath = files && !/^(https?|data|blob):/i.test(address);
    const source = isPath ? (files.source(address) as Source) : remoteSource(address);
    return { name: address.slice(0, 200), source, input };
  }
  if (input instanceof Blob)
    return {
      name: (input as Partial<File>).name ?? 'The movie',
      source: new BlobSource(input, READING_AHEAD),
      input,
    };
  if (isBytes(input)) return { name: 'The movie', source: new BufferSource(input), input };
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `Movie.open was given ${show(input)}. Pass a URL, a Blob or bytes.`,
  );
}

function remoteSource(url: string): Source {
  let hasAnswered = false;
  return new UrlSource(url, {
    maxCacheSize: CACHE_BYTES,
    async fetchFn(_, init) {
      const response = await fetchOk(url, init?.signal, init);
      hasAnswered = true;
      return response;
    },
    getRetryDelay(attempts, cause) {
      if (hasAnswered && attempts <= RETRIES) return attempts / 4;
      throw coded(cause, 'LOAD_FAILED', `${url.slice(0, 200)} stopped arriving. Check the network.`);
    },
    ...READING_AHEAD,
  });
}
