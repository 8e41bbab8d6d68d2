import type { SequenceSet, TileSpacing } from './parameter-sets.js';
import type { Picture } from './picture.js';
import type { SliceHeader } from './slice-header.js';

/** So many pictures in a row that are sliced alike make a fixed layout. */
const SETTLED = 3;

/**
 * Notices a picture that has lost a slice. A header says where its slice begins, and not where it ends. But with
 * tiles or wavefronts it counts the substreams that it spans, and most other encoders slice every picture alike.
 */
export class SliceCoverage {
  private sequence?: SequenceSet;
  private layout: number[] = [];
  private repeats = 0;
  private varies = false;
  private hasSlices = false;

  /** Only a live stream is judged by its layout, since there a false alarm costs no more than a skip. */
  constructor(private readonly isLive: boolean) {}

  /** Throws if a slice is missing. It gives false if one could be, unnoticed. */
  check(headers: readonly SliceHeader[], isKey: boolean): boolean {
    const { sequence } = headers[0]!;
    if (sequence !== this.sequence)
      [this.sequence, this.layout, this.repeats, this.varies] = [sequence, [], 0, false];
    const addresses = headers.map(({ address }) => address);
    if (!spansEverySubstream(headers) || (this.isLive && this.breaksLayout(addresses, isKey)))
      throw new RangeError('A picture lacks a slice.');
    this.hasSlices ||= addresses.length > 1;
    return !this.isLive || !this.hasSlices;
  }

  private breaksLayout(addresses: number[], isKey: boolean): boolean {
    const known = new Set(this.layout);
    const isSubset = addresses.every((address) => known.has(address));
    if (isSubset && addresses.length === known.size) {
      this.repeats++;
      return false;
    }
    const isLoss = isSubset && this.repeats >= SETTLED && !this.varies;
    // Key pictures may have more slices. After a loss it is learnt anew, in case the encoder has changed it.
    if (isKey && this.repeats && !isLoss) return false;
    this.varies ||= !isSubset && this.isResliced(addresses);
    [this.layout, this.repeats] = [addresses, 1];
    return isLoss;
  }

  /** Whether a boundary has moved, as where slices are cut by their size in bytes. */
  private isResliced(addresses: number[]): boolean {
    const now = new Set(addresses);
    return this.layout.some((address) => !now.has(address));
  }
}

/** The bundled decoder leaves zeros where a slice is missing: a green that no camera gives. It samples every CTB. */
export function hasUndecodedBlock({ format, width, height, data }: Picture): boolean {
  if (!format.startsWith('I420')) return false;
  const samples = format === 'I420' ? data : new Uint16Array(data.buffer);
  const [columns, rows] = [width / 2, height / 2];
  for (let y = 3; y < rows; y += 8) {
    for (let x = 3; x < columns; x += 8) {
      const u = width * height + y * columns + x;
      if (!samples[u] && !samples[u + columns * rows] && !samples[2 * y * width + 2 * x]) return true;
    }
  }
  return false;
}

/** A substream is a tile, or with wavefronts one row of CTBs in a tile. */
function spansEverySubstream(headers: readonly SliceHeader[]): boolean {
  const { sequence, picture, entryPoints } = headers[0]!;
  if (entryPoints === undefined || sequence.separatePlanes) return true;
  const [width, height] = sequence.sizeInCtbs;
  const columns = edgesOf(picture.tiles?.[0], width);
  const rows = edgesOf(picture.tiles?.[1], height);
  const locate = (address: number): { index: number; isStart: boolean } => {
    const [x, y] = [address % width, Math.floor(address / width)];
    const [column, row] = [columns.findIndex((edge) => edge > x) - 1, rows.findIndex((edge) => edge > y) - 1];
    const [across, top] = [columns.length - 1, rows[row]!];
    return picture.wavefronts
      ? { index: top * across + column * (rows[row + 1]! - top) + y - top, isStart: x === columns[column] }
      : { index: row * across + column, isStart: x === columns[column] && y === top };
  };
  let reached = -1;
  for (const header of headers) {
    const { index, isStart } = locate(header.address);
    // Not an equality, since Kvazaar's first slice counts the substreams of the whole picture.
    if (index > reached + Number(isStart)) return false;
    reached = index + header.entryPoints!;
  }
  return reached >= locate(width * height - 1).index;
}

/** From 0 to `length`, in CTBs. */
function edgesOf({ count, sizes }: TileSpacing = { count: 1 }, length: number): number[] {
  const edges = [0];
  for (let tile = 1; tile < count; tile++)
    edges.push(sizes ? edges.at(-1)! + sizes[tile - 1]! : Math.floor((tile * length) / count));
  return [...edges, length];
}
