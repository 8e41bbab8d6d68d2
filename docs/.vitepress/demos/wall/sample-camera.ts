// Stands in for a streaming server: it sends an FLV recording over and over, at the pace of its timestamps.

export const CAMERA_NAMES = ['lake', 'field', 'shore', 'sky'] as const;

const [FILE_HEADER_BYTES, TAG_HEADER_BYTES, VIDEO_TAG] = [13, 11, 9];
const FRAME_MS = 1000 / 15;

interface Tag {
  readonly bytes: Uint8Array;
  readonly ms: number;
  /** Script data, or a codec's set-up or end. */
  readonly isHeader: boolean;
  readonly isVideo: boolean;
  readonly isKey: boolean;
}

function* tagsOf(file: Uint8Array): Generator<Tag> {
  const view = new DataView(file.buffer);
  for (let at = FILE_HEADER_BYTES; at < file.length;) {
    const bytes = file.subarray(at, at + TAG_HEADER_BYTES + (view.getUint32(at) & 0xffffff) + 4);
    const [first, packetType] = [bytes[TAG_HEADER_BYTES]!, bytes[TAG_HEADER_BYTES + 1]!];
    const isVideo = bytes[0] === VIDEO_TAG;
    const isHeader = bytes[0]! > VIDEO_TAG || packetType !== 1;
    const isKey = isVideo && (first & 0x70) === 0x10;
    yield { bytes, ms: view.getUint32(at + 4) >>> 8, isHeader, isVideo, isKey };
    at += bytes.length;
  }
}

function stamped({ bytes }: Tag, ms: number): Uint8Array {
  const copy = bytes.slice();
  copy.set([ms >>> 16, ms >>> 8, ms, ms >>> 24], 4);
  return copy;
}

export class SampleCamera {
  /** While this is false nothing is sent, as when a cable is pulled. */
  isPlugged = true;
  /** For `LiveStream.open`. The camera stops when the stream is disposed. */
  readonly bytes: ReadableStream<Uint8Array>;
  private isCancelled = false;

  /** `skipped` is how many of the recording's seconds are already past. */
  constructor(url: string, skipped = 0) {
    const chunks = this.send(url, skipped * 1000);
    this.bytes = new ReadableStream({
      async pull(stream) {
        const next = await chunks.next();
        if (!next.done) stream.enqueue(next.value);
      },
      cancel: () => void (this.isCancelled = true),
    });
  }

  private async *send(url: string, skippedMs: number): AsyncGenerator<Uint8Array> {
    const response = await fetch(url);
    const file = new Uint8Array(await response.arrayBuffer());
    if (String.fromCharCode(...file.subarray(0, 3)) !== 'FLV') throw new Error(`${url} is missing.`);
    const tags = [...tagsOf(file)];
    yield file.slice(0, FILE_HEADER_BYTES);
    for (const tag of tags) if (tag.isHeader && !tag.ms) yield tag.bytes;

    const packets = tags.filter(({ isHeader }) => !isHeader);
    const lapMs = Math.round(packets.filter(({ isVideo }) => isVideo).length * FRAME_MS);
    const began = performance.now() - skippedMs;
    let needsKey = true;
    for (let lap = 0; !this.isCancelled; lap++)
      for (const packet of packets) {
        const ms = lap * lapMs + packet.ms;
        if (ms < skippedMs) continue;
        const early = began + ms - performance.now();
        if (early > 0) await new Promise((resolve) => setTimeout(resolve, early));
        // A viewer can join, or join again, only at a key frame.
        needsKey = !this.isPlugged || (needsKey && !packet.isKey);
        if (!needsKey) yield stamped(packet, ms);
      }
  }
}
