import { AppendOnlyStreamTarget, BufferTarget, StreamTarget, type Target } from 'mediabunny';
import { FramepipeError } from '../../base/errors.js';
import type { MovieFiles } from '../../media/adapters.js';
import type { WriterSettings } from './options.js';

/** Where a movie's bytes go. */
export interface Destination {
  readonly target: Target;
  /** Call once the file is whole. */
  commit(): Promise<Blob | void>;
  /** Does nothing after `commit`. */
  discard(): Promise<void>;
}

export async function destinationOf(
  { to, container }: WriterSettings,
  files: MovieFiles | undefined,
): Promise<Destination> {
  if (!to) return inMemory(`video/${container}`);
  if (typeof to !== 'string') return inStream(to);
  if (files) return (await files.target(to)) as Destination;
  throw new FramepipeError(
    'UNSUPPORTED',
    `Only a headless context can write to the path '${to}'. Leave out { to } for a Blob, or pass a stream.`,
  );
}

function inMemory(type: string): Destination {
  const target = new BufferTarget();
  return {
    target,
    commit: () => Promise.resolve(new Blob([target.buffer!], { type })),
    discard: () => Promise.resolve(),
  };
}

/**
 * mediabunny closes a stream even when it gives up, and closing a file handle's replaces the user's file. So it gets
 * a stream of ours. The caller's is left untouched until there are bytes for it.
 */
function inStream(stream: WritableStream): Destination {
  const seeks = 'seek' in stream;
  let writer: WritableStreamDefaultWriter | undefined;
  let ending: Promise<void> | undefined;
  const take = (): WritableStreamDefaultWriter => (writer ??= stream.getWriter());
  const relay = new WritableStream({ write: (chunk) => take().write(chunk) });
  return {
    target: new (seeks ? StreamTarget : AppendOnlyStreamTarget)(relay),
    commit: () => (ending ??= take().close()),
    // What was appended plays as far as it goes. A file with no index does not.
    discard: async () => (ending ??= seeks ? writer?.abort() : writer?.close())?.catch(() => undefined),
  };
}
