import type { Source } from 'mediabunny';

/** No real file has this many boxes side by side before the ones that we need. */
const MAX_SIBLINGS = 1000;
/** A delay and one stretch of the track. More edits than that are a montage, which plays whole. */
const MAX_EDITS = 2;

/** Where a box's body lies in the file. */
interface Box {
  readonly type: string;
  readonly start: number;
  readonly end: number;
}

/** mediabunny's own way into a source. The demuxer has just read these bytes, so they are in its cache. */
interface Readable {
  _read(...ranges: number[]): Promise<{ bytes: Uint8Array; offset: number } | null>;
}

/**
 * The track's own time at which an MP4's edit list ends it, or else Infinity.
 * Trimming a clip on a phone moves only this. mediabunny applies where a list starts, but not where it ends.
 */
export async function editListEnd(source: Source, trackId: number): Promise<number> {
  const size = (await source.getSizeOrNull()) ?? Infinity;
  const read = async (start: number, length: number): Promise<DataView> => {
    const end = Math.min(start + length, size);
    const got = await (source as unknown as Readable)._read(start, end, 0, Infinity);
    const bytes = new Uint8Array(length);
    if (got) bytes.set(got.bytes.subarray(start - got.offset, end - got.offset));
    return new DataView(bytes.buffer);
  };
  /** Up to and including the first of type `last`. */
  const childrenOf = async (parent: Omit<Box, 'type'> | undefined, last?: string): Promise<Box[]> => {
    const boxes: Box[] = [];
    for (let at = parent?.start ?? 0; parent && at + 8 <= parent.end && boxes.length < MAX_SIBLINGS;) {
      const header = await read(at, 16);
      const isLong = header.getUint32(0) === 1;
      const length = isLong ? Number(header.getBigUint64(8)) : header.getUint32(0) || parent.end - at;
      const type = String.fromCharCode(...new Uint8Array(header.buffer, 4, 4));
      if (length < 8) break;
      boxes.push({ type, start: at + (isLong ? 16 : 8), end: (at += length) });
      if (type === last) break;
    }
    return boxes;
  };
  const find = (boxes: Box[], type: string): Box | undefined => boxes.find((box) => box.type === type);
  /** A movie header's timescale, and a track header's id, follow two times whose length goes by the version. */
  const afterTimes = async (box: Box | undefined): Promise<number> => {
    const body = box && (await read(box.start, 24));
    return body?.getUint32(body.getUint8(0) ? 20 : 12) ?? NaN;
  };

  const movie = await childrenOf(find(await childrenOf({ start: 0, end: size }, 'moov'), 'moov'));
  // The list of a fragmented file was written before its length was known.
  if (find(movie, 'mvex')) return Infinity;
  for (const track of movie.filter(({ type }) => type === 'trak')) {
    const parts = await childrenOf(track);
    if ((await afterTimes(find(parts, 'tkhd'))) !== trackId) continue;
    const list = find(await childrenOf(find(parts, 'edts')), 'elst');
    const ticks = list ? ticksIn(await read(list.start, 8 + 20 * MAX_EDITS)) : Infinity;
    return ticks / (await afterTimes(find(movie, 'mvhd'))) || Infinity;
  }
  return Infinity;
}

function ticksIn(list: DataView): number {
  const [isLong, count] = [list.getUint8(0) === 1, list.getUint32(4)];
  if (!count || count > MAX_EDITS) return Infinity;
  const edits = Array.from({ length: count }, (_, index) => {
    const at = 8 + index * (isLong ? 20 : 12);
    return {
      ticks: isLong ? Number(list.getBigUint64(at)) : list.getUint32(at),
      isDelay: list.getInt32(at + (isLong ? 8 : 4)) === -1,
    };
  });
  const { ticks, isDelay } = edits.pop()!;
  const isOneStretch = ticks && !isDelay && edits.every((edit) => edit.isDelay);
  return isOneStretch ? ticks + (edits[0]?.ticks ?? 0) : Infinity;
}
