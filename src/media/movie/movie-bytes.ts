import { CustomSource, type Source } from 'mediabunny';
import { FramepipeError, show } from '../../base/errors.js';
import type { Adapters } from '../adapters.js';
import { ArrivingFile } from '../bytes/arriving-file.js';
import { blobReader, memoryReader, type ByteReader } from '../bytes/byte-reader.js';
import { HttpReader } from '../bytes/http-reader.js';
import { isBytes, toBytes } from '../frames/planes.js';
import type { Patch } from '../mp4/header.js';
import { MOVIE_OPTIONS, type MovieInput } from './movie-options.js';

/** Where a movie's bytes come from. */
export interface MovieBytes {
  /** For messages. */
  readonly name: string;
  readonly reader: ByteReader;
  /** The bytes as they are, for the demuxer. Disposing of it closes `reader`. */
  readonly source: Source;
  /** What the caller gave. */
  readonly input: MovieInput;
  /** Set if `input` is only the start of a file that is still arriving. */
  readonly whole?: Promise<MovieInput>;
}

/** In Node, a string that is not a URL is a path. `timeout` is how many seconds a server may stay silent. */
export function locateMovie(
  given: MovieInput | ArrivingFile,
  { fileReader }: Adapters,
  timeout: number = MOVIE_OPTIONS.stallTimeout.default,
): MovieBytes {
  const input = given instanceof ArrivingFile ? given.received : given;
  const located = (name: string, reader: ByteReader): MovieBytes => ({
    name,
    reader,
    input,
    source: sourceOf({ reader, input }, [], () => reader.close?.()),
  });
  if (given instanceof ArrivingFile) return { ...located('The file', given), whole: given.whole };
  if (typeof input === 'string' || input instanceof URL) {
    const address = String(input);
    const isPath = fileReader && !/^(https?|data|blob):/i.test(address);
    return located(address.slice(0, 200), isPath ? fileReader(address) : new HttpReader(address, timeout));
  }
  if (input instanceof Blob) return located((input as Partial<File>).name ?? 'The file', blobReader(input));
  if (isBytes(input)) return located('The file', memoryReader(toBytes(input, 'The file')));
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `Movie.open was given ${show(input)}. Pass a URL, a Blob or bytes.`,
  );
}

/** The bytes as the demuxer is to see them. */
export function sourceOf(
  { reader, input }: Pick<MovieBytes, 'reader' | 'input'>,
  patches: readonly Patch[],
  dispose?: () => void,
): Source {
  const isCached = isBytes(input) || reader instanceof HttpReader;
  return new CustomSource({
    getSize: () => reader.size(),
    read: async (start, end) => patched(await reader.read(start, end), start, patches),
    dispose,
    ...(isCached ? { maxCacheSize: 0 } : { prefetchProfile: 'fileSystem' }),
    // A failure while reading ahead is met again, and reported, if those bytes are needed.
    handleUnhandledError: () => {},
  });
}

export function patched(original: Uint8Array, start: number, patches: readonly Patch[]): Uint8Array {
  const end = start + original.length;
  const due = patches.filter(({ at, bytes }) => at < end && at + bytes.length > start);
  const copy = due.length ? new Uint8Array(original) : original;
  for (const { at, bytes } of due)
    copy.set(bytes.subarray(Math.max(0, start - at), end - at), Math.max(0, at - start));
  return copy;
}
