import { textAt, viewOf } from '../binary.js';
import { boxesOf, type Box } from '../mp4/boxes.js';
import type { Container, PictureTags } from './tags.js';

/** Reads big-endian numbers of any length from a box, after its version and flags. */
class Fields {
  at = 0;
  readonly version: number;
  readonly flags: number;

  constructor(private readonly body: Uint8Array) {
    this.version = this.next(1);
    this.flags = this.next(3);
  }

  next(bytes: number): number {
    if (this.at + bytes > this.body.length) throw new Error('One of its boxes is cut short.');
    return this.body.subarray(this.at, (this.at += bytes)).reduce((value, byte) => value * 256 + byte, 0);
  }

  /** An item's number or a count, which is longer from some version of the box on. */
  id(longFrom: number): number {
    return this.next(this.version < longFrom ? 2 : 4);
  }
}

function child(parent: Uint8Array | undefined, wanted: string): Uint8Array | undefined {
  for (const { type, body } of parent ? boxesOf(parent) : []) if (type === wanted) return body;
}

/** Those of the primary item. A phone's file has others, for its depth map and its gain map. */
function primaryProperties(meta: Uint8Array, all: Box[]): Box[] {
  const [primary, associations] = [child(meta, 'pitm'), child(child(meta, 'iprp'), 'ipma')];
  if (!primary || !associations) return [];
  const [wanted, fields] = [new Fields(primary).id(1), new Fields(associations)];
  const [length, mask] = fields.flags & 1 ? [2, 0x7fff] : [1, 0x7f];
  for (let items = fields.next(4); items--;) {
    const item = fields.id(1);
    const indices = Array.from({ length: fields.next(1) }, () => fields.next(length) & mask);
    if (item === wanted) return indices.flatMap((index) => all[index - 1] ?? []);
  }
  return [];
}

function exifItem(meta: Uint8Array): number | undefined {
  const list = child(meta, 'iinf');
  for (const { body } of list ? boxesOf(list.subarray(list[0] ? 8 : 6)) : []) {
    const fields = new Fields(body);
    const item = fields.id(3);
    if (textAt(body, fields.at + 2, 4) === 'Exif') return item;
  }
}

/** The first extent of an item, which for metadata is all of it. */
function bytesOfItem(file: Uint8Array, meta: Uint8Array, wanted: number): Uint8Array | undefined {
  const locations = child(meta, 'iloc');
  if (!locations) return;
  const fields = new Fields(locations);
  const [first, second] = [fields.next(1), fields.next(1)];
  const [offsetBytes, lengthBytes, baseBytes, indexBytes] = [
    first >> 4,
    first & 15,
    second >> 4,
    fields.version ? second & 15 : 0,
  ];
  for (let items = fields.id(2); items--;) {
    const item = fields.id(2);
    const home = fields.version && fields.next(2) & 15 ? child(meta, 'idat') : file;
    fields.next(2);
    const [base, extents] = [fields.next(baseBytes), fields.next(2)];
    if (item === wanted) {
      fields.next(indexBytes);
      return home?.subarray(base + fields.next(offsetBytes)).subarray(0, fields.next(lengthBytes));
    }
    fields.at += extents * (indexBytes + offsetBytes + lengthBytes);
  }
}

/** HEIC and AVIF. */
export const HEIF: Container = {
  recognises: (file) => textAt(file, 4, 4) === 'ftyp',

  read(file): PictureTags {
    const meta = child(file, 'meta')?.subarray(4);
    if (!meta) return {};
    const all = [...boxesOf(child(child(meta, 'iprp'), 'ipco') ?? new Uint8Array())];
    const colorsIn = (boxes: Box[]): Uint8Array[] =>
      boxes.flatMap(({ type, body }) => (type === 'colr' ? [body] : []));
    const own = colorsIn(primaryProperties(meta, all));
    // A grid may leave its colours to its tiles, whose properties come first.
    const colors = own.length ? own : colorsIn(all).slice(0, 1);
    const profile = colors.find((body) => ['prof', 'rICC'].includes(textAt(body, 0, 4)));
    const codes = profile ? undefined : colors.find((body) => textAt(body, 0, 4) === 'nclx');
    const item = exifItem(meta);
    const exif = item === undefined ? undefined : bytesOfItem(file, meta, item);
    return {
      heic: all.some(({ type }) => type === 'hvcC'),
      icc: profile?.subarray(4),
      codes: codes && [viewOf(codes).getUint16(4), viewOf(codes).getUint16(6)],
      // It starts with the distance to its TIFF header.
      exif: exif && exif.length > 4 ? exif.subarray(4 + viewOf(exif).getUint32(0)) : undefined,
    };
  },
};
