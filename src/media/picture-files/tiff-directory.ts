import { joined, textAt, viewOf, type Bytes } from '../binary.js';

/** The bytes in one value of each type, by its number. */
const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4];
const [SHORT, LONG] = [3, 4];
const [HEADER_BYTES, ENTRY_BYTES] = [8, 12];

/** A value stays in its file's byte order. */
export interface Field {
  readonly type: number;
  readonly count: number;
  readonly bytes: Uint8Array;
}

/** Fields by their tags. One that is to be written may have others under it. */
export type Directory = Map<number, Field>;
export type Tree = Map<number, Field | Tree>;

export function isTiff(bytes: Uint8Array): boolean {
  return ['II*\0', 'MM\0*'].includes(textAt(bytes, 0, 4));
}

/** The structure of a TIFF file, which is that of EXIF too. */
export class Tiff {
  private readonly view: DataView;
  private readonly little: boolean;

  constructor(private readonly file: Uint8Array) {
    this.view = viewOf(file);
    this.little = file[0] === 0x49;
  }

  get first(): Directory {
    return this.directoryAt(this.file.length < HEADER_BYTES ? 0 : this.view.getUint32(4, this.little));
  }

  /** Cameras and editors leave broken fields and pointers behind. Those are left out. */
  directoryAt(start = 0): Directory {
    const { file, view, little } = this;
    const directory: Directory = new Map();
    let entries = start && start + 2 <= file.length ? view.getUint16(start, little) : 0;
    for (let at = start + 2; entries-- && at + ENTRY_BYTES <= file.length; at += ENTRY_BYTES) {
      const [type, count] = [view.getUint16(at + 2, little), view.getUint32(at + 4, little)];
      const length = (TYPE_BYTES[type] ?? 0) * count;
      const from = length > 4 ? view.getUint32(at + 8, little) : at + 8;
      if (length && from + length <= file.length)
        directory.set(view.getUint16(at, little), { type, count, bytes: file.subarray(from, from + length) });
    }
    return directory;
  }

  /** The first value of a field of 16 or 32 bits. */
  numberIn(field: Field | undefined): number | undefined {
    if (field?.type === SHORT) return viewOf(field.bytes).getUint16(0, this.little);
    return field && field.bytes.length >= 4 ? viewOf(field.bytes).getUint32(0, this.little) : undefined;
  }

  short(value: number): Field {
    return { type: SHORT, count: 1, bytes: this.word(value, 2) };
  }

  long(value: number): Field {
    return { type: LONG, count: 1, bytes: this.word(value, 4) };
  }

  /** A new structure in the same byte order. */
  write(tree: Tree): Bytes {
    return joined([this.file.subarray(0, 4), this.word(HEADER_BYTES, 4), this.written(tree, HEADER_BYTES)]);
  }

  /** A directory that lies at `start`, followed by what does not fit in its entries. */
  private written(tree: Tree, start: number): Bytes {
    const entries: Uint8Array[] = [];
    const overflow: Uint8Array[] = [];
    let end = start + 2 + tree.size * ENTRY_BYTES + 4;
    for (const [tag, value] of [...tree].sort(([a], [b]) => a - b)) {
      const isTree = value instanceof Map;
      const { type, count } = isTree ? this.long(0) : value;
      const bytes = isTree ? this.written(value, end) : value.bytes;
      const fits = bytes.length <= 4;
      const last = fits ? joined([bytes, new Uint8Array(4 - bytes.length)]) : this.word(end, 4);
      entries.push(this.word(tag, 2), this.word(type, 2), this.word(count, 4), last);
      if (fits) continue;
      overflow.push(bytes, new Uint8Array(bytes.length & 1));
      end += bytes.length + (bytes.length & 1);
    }
    return joined([this.word(tree.size, 2), ...entries, this.word(0, 4), ...overflow]);
  }

  private word(value: number, length: 2 | 4): Uint8Array {
    const bytes = Uint8Array.from({ length }, (_, index) => value >>> (8 * index));
    return this.little ? bytes : bytes.reverse();
  }
}
