// MediaPipe's tasks refuse a model that does not say how its input is scaled, and the models on npm do not.
import { readerOf } from './flat-reader.js';

/** A FlatBuffers table's fields by their ids. A number is a scalar. */
type Table = readonly (Value | number | undefined)[];

type Value =
  | { readonly table: Table }
  | { readonly list: readonly Value[] }
  | Uint8Array
  | Float32Array
  /** Something that lies at this place in the file that follows. */
  | { readonly at: number };

const NAME = new TextEncoder().encode('TFLITE_METADATA');
const [BUFFERS, METADATA] = [4, 6];

/** Writes a FlatBuffer, and `tail` after it. Offsets only point forwards, so they can reach into the tail. */
function write(root: Table, identifier: string, tail: Uint8Array = new Uint8Array()): Uint8Array {
  const words = [0, new DataView(new TextEncoder().encode(identifier).buffer).getUint32(0, true)];
  const pending: [word: number, value: Value][] = [[0, { table: root }]];
  const intoTail: [word: number, at: number][] = [];
  const append = (bytes: Uint8Array): void => {
    // With a zero at the end, as a string needs.
    const padded = new Uint32Array(Math.floor(bytes.length / 4) + 1);
    new Uint8Array(padded.buffer).set(bytes);
    words.push(...padded);
  };
  const put = (field: Table[number]): void => {
    if (typeof field === 'object') pending.push([words.length, field]);
    words.push(typeof field === 'number' ? field : 0);
  };
  for (const [word, value] of pending) {
    if (ArrayBuffer.isView(value)) {
      words[word] = 4 * (words.push(value.length) - 1 - word);
      append(new Uint8Array(value.buffer));
    } else if ('at' in value) {
      intoTail.push([word, value.at]);
    } else if ('list' in value) {
      words[word] = 4 * (words.push(value.list.length) - 1 - word);
      value.list.forEach(put);
    } else {
      const [vtable, size] = [words.length, value.table.length];
      const places = Array.from(value.table, (field, id) => (field === undefined ? 0 : 4 + 4 * id));
      append(new Uint8Array(Uint16Array.of(4 + 2 * size, 4 + 4 * size, ...places).buffer));
      words[word] = 4 * (words.push(4 * (words.length - vtable)) - 1 - word);
      Array.from(value.table, put);
    }
  }
  // The weights stay aligned as they were.
  const start = 64 * Math.ceil(words.length / 16);
  for (const [word, at] of intoTail) words[word] = start + at - 4 * word;
  const file = new Uint8Array(start + tail.length);
  file.set(new Uint8Array(Uint32Array.from(words).buffer));
  file.set(tail, start);
  return file;
}

function metadataFor(mean: number, deviation: number, outputs: number): Uint8Array {
  const rgbImage = { table: [2, { table: [1] }] };
  const scaling = { table: [1, { table: [Float32Array.of(mean), Float32Array.of(deviation)] }] };
  const input = { table: [undefined, undefined, undefined, rgbImage, { list: [scaling] }] };
  const unnamed = Array.from({ length: outputs }, () => ({ table: [] }));
  const subgraph = { table: [undefined, undefined, { list: [input] }, { list: unnamed }] };
  return write([undefined, undefined, undefined, { list: [subgraph] }], 'M001');
}

/**
 * A TensorFlow Lite model that says it takes `(byte − mean) / deviation`, unless it has metadata already.
 * Any other file comes back as it is, for MediaPipe to judge.
 */
export function withInputScaling(file: Uint8Array, mean: number, deviation: number): Uint8Array {
  const { view, follow, fieldOf, lengthOf, listOf } = readerOf(file);
  const isOurs = (name?: number): boolean =>
    lengthOf(name) === NAME.length && NAME.every((byte, index) => file[follow(name!) + 4 + index] === byte);

  if (new TextDecoder().decode(file.subarray(4, 8)) !== 'TFL3') return file;
  try {
    const model = follow(0);
    const [buffers, metadata] = [listOf(fieldOf(model, BUFFERS)), listOf(fieldOf(model, METADATA))];
    if (metadata.some(({ at }) => isOurs(fieldOf(at, 0)))) return file;
    const root: Table[number][] = Array.from({ length: 8 }, (_, id) => {
      const field = fieldOf(model, id);
      return field && (id ? { at: follow(field) } : view.getUint32(field, true));
    });
    const outputs = listOf(fieldOf(listOf(fieldOf(model, 2))[0]!.at, 2)).length;
    root[BUFFERS] = { list: [...buffers, { table: [metadataFor(mean, deviation, outputs)] }] };
    root[METADATA] = { list: [...metadata, { table: [NAME, buffers.length] }] };
    return write(root, 'TFL3', file);
  } catch {
    // It is cut short or damaged.
    return file;
  }
}
