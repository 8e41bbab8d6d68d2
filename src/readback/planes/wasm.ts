// Just enough of WebAssembly's binary format to write loops of SIMD arithmetic as expressions.

/** Instructions. An expression leaves one value on the stack, and a statement none. */
export type Code = readonly number[];

/** A place in memory: an expression for an address, and a constant number of bytes past it. */
export type Place = readonly [address: Code, offset: number];

/** Every function takes this many integers, of which the first two are where its loop starts and ends. */
const PARAMETERS = 9;
const I32 = 0x7f;
const V128 = 0x7b;
const END = 0x0b;

/** LEB128, in a form that reads the same whether it is taken as signed or not. */
const leb = (value: number): Code => (value < 64 ? [value] : [(value & 127) | 128, ...leb(value >> 7)]);
const sized = (bytes: Code): Code => [...leb(bytes.length), ...bytes];
const listOf = (items: readonly Code[]): Code => [...leb(items.length), ...items.flat()];
const nameOf = (index: number): Code => sized([...new TextEncoder().encode(String(index))]);
const simd = (opcode: number, ...operands: Code[]): Code => [...operands.flat(), 0xfd, ...leb(opcode)];
const access = (opcode: number, [address, offset]: Place, value: Code = []): Code => [
  ...simd(opcode, address, value),
  0,
  ...leb(offset),
];

export const local = (index: number): Code => [0x20, ...leb(index)];
const integer = (value: number): Code => [0x41, ...leb(value)];
/** How far the loop has got. */
export const COUNTER = /* @__PURE__ */ local(0);
/** The address of the counter's element, in an array of elements of `bytes` that starts at `base`. */
export const element = (base: Code, bytes: number): Code => [
  ...base,
  ...COUNTER,
  ...integer(bytes),
  0x6c,
  0x6a,
];

// These work on vectors of four floats, unless their names say otherwise.
export const load = (place: Place): Code => access(0, place);
/** Eight bytes, widened to words. */
export const loadWords = (place: Place): Code => access(2, place);
/** One float, in every lane. */
export const loadSplat = (place: Place): Code => access(9, place);
export const store = (place: Place, value: Code): Code => access(11, place, value);
export const store4Bytes = (place: Place, value: Code): Code => [...access(90, place, value), 0];
export const store8Bytes = (place: Place, value: Code): Code => [...access(91, place, value), 0];
export const constant = (value: number): Code => [
  ...simd(12),
  ...new Uint8Array(new Float32Array(4).fill(value).buffer),
];
/** Sixteen of the thirty-two bytes of `a` and `b`. */
export const shuffle = (a: Code, b: Code, picks: Code): Code => [...simd(13, a, b), ...picks];
/** Sixteen of the bytes of `a`, with 0 for 255. */
export const swizzle = (a: Code, picks: Code): Code => simd(14, a, simd(12), picks);
/** `a`, unless the integer `condition` is 0. */
export const select = (a: Code, b: Code, condition: Code): Code => [...a, ...b, ...condition, 0x1b];
export const addWords = (a: Code, b: Code): Code => simd(142, a, b);
export const add = (a: Code, b: Code): Code => simd(228, a, b);
export const subtract = (a: Code, b: Code): Code => simd(229, a, b);
export const multiply = (a: Code, b: Code): Code => simd(230, a, b);
export const min = (a: Code, b: Code): Code => simd(234, a, b);
export const max = (a: Code, b: Code): Code => simd(235, a, b);
export const fromIntegers = (a: Code): Code => simd(250, a);

/** The body of a function that is one loop, which runs at least once. */
export class Loop {
  private readonly statements: Code[] = [];
  private vectors = 0;

  /** A vector that keeps its value from one turn to the next. */
  variable(): { get: Code; set: (value: Code) => void } {
    const index = PARAMETERS + this.vectors++;
    return { get: local(index), set: (value) => this.do([...value, 0x21, ...leb(index)]) };
  }

  /** Works a vector out once, for several uses. */
  let(value: Code): Code {
    const { get, set } = this.variable();
    set(value);
    return get;
  }

  do(statement: Code): void {
    this.statements.push(statement);
  }

  get body(): Code {
    const repeat = [...COUNTER, ...integer(1), 0x6a, 0x22, 0, ...local(1), 0x49, 0x0d, 0];
    return sized([1, ...leb(this.vectors), V128, 0x03, 0x40, ...this.statements.flat(), ...repeat, END, END]);
  }
}

/** A module that exports these loops, and then its memory, each under its number. */
export function moduleOf(loops: readonly Loop[]): Uint8Array<ArrayBuffer> {
  const section = (id: number, items: readonly Code[]): Code => [id, ...sized(listOf(items))];
  const signature = [0x60, ...sized(Array<number>(PARAMETERS).fill(I32)), 0];
  const exported = loops.map((_, index) => [...nameOf(index), 0, index]);
  return Uint8Array.from([
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, [signature]),
    ...section(3, Array<Code>(loops.length).fill([0])),
    ...section(5, [[0, 1]]),
    ...section(7, [...exported, [...nameOf(loops.length), 2, 0]]),
    ...section(
      10,
      loops.map((loop) => loop.body),
    ),
  ]);
}
