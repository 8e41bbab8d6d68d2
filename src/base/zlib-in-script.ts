import { Unzlib, Zlib } from 'fflate';

type Bytes = Uint8Array<ArrayBuffer>;

/** Inflating can make a slice a thousand times larger, and the reader must be able to stop in time. */
const SLICE_BYTES = 2 ** 12;

export const deflater = (): ReadableWritablePair<Bytes, Bytes> => streamOf(new Zlib());
export const inflater = (): ReadableWritablePair<Bytes, Bytes> => streamOf(new Unzlib());

function streamOf(coder: Zlib | Unzlib): ReadableWritablePair<Bytes, Bytes> {
  const { writable, readable: slices } = new TransformStream<Bytes, Bytes>({
    transform(bytes, out) {
      for (let at = 0; at < bytes.length; at += SLICE_BYTES)
        out.enqueue(bytes.subarray(at, at + SLICE_BYTES));
    },
  });
  const readable = slices.pipeThrough(
    new TransformStream<Bytes, Bytes>({
      start: (out) => void (coder.ondata = (bytes) => out.enqueue(bytes)),
      transform: (slice) => coder.push(slice),
      flush: () => coder.push(new Uint8Array(), true),
    }),
  );
  return { writable, readable };
}
