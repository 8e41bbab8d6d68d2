/** Random access to a file. */
export interface ByteReader {
  /** For a remote file: how many seconds its server may stay silent. */
  readonly timeout?: number;
  size(): Promise<number>;
  /** Both ends lie within the file. The bytes are only lent. */
  read(start: number, end: number): Uint8Array | Promise<Uint8Array>;
  /** Fails the reads that are waiting for a server. */
  interrupt?(): void;
  close?(): void;
}

export function memoryReader(bytes: Uint8Array): ByteReader {
  return { size: () => Promise.resolve(bytes.length), read: (start, end) => bytes.subarray(start, end) };
}

export function blobReader(blob: Blob): ByteReader {
  return {
    size: () => Promise.resolve(blob.size),
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  };
}

/** As much of the range as the file has. */
export async function readUpTo(reader: ByteReader, start: number, length: number): Promise<Uint8Array> {
  const end = Math.min(start + length, await reader.size());
  return start < end ? reader.read(start, end) : new Uint8Array(0);
}
