/** Finds things in a FlatBuffer. Every number is a place in the file. It throws if the file is cut short. */
export interface FlatReader {
  readonly view: DataView;
  /** Where the offset at a place points. */
  readonly follow: (at: number) => number;
  readonly fieldOf: (table: number, id: number) => number | undefined;
  readonly lengthOf: (field?: number) => number;
  /** The tables in a field that is a list of them. */
  readonly listOf: (field?: number) => { at: number }[];
}

export function readerOf(file: Uint8Array): FlatReader {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const follow = (at: number): number => at + view.getUint32(at, true);
  function fieldOf(table: number, id: number): number | undefined {
    const vtable = table - view.getInt32(table, true);
    const place = 4 + 2 * id < view.getUint16(vtable, true) && view.getUint16(vtable + 4 + 2 * id, true);
    return place ? table + place : undefined;
  }
  const lengthOf = (field?: number): number => (field ? view.getUint32(follow(field), true) : 0);
  const listOf = (field?: number): { at: number }[] =>
    Array.from({ length: lengthOf(field) }, (_, index) => ({ at: follow(follow(field!) + 4 + 4 * index) }));
  return { view, follow, fieldOf, lengthOf, listOf };
}
