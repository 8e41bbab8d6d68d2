// Loops over one row of a picture, in groups of eight pixels. Between kernels a group is six vectors of floats: the red,
// green and blue of its even pixels, and then of its odd ones. `weights` are floats: for each channel that a kernel
// gives, a constant and then a factor for each channel that it takes.
import {
  add,
  addWords,
  constant,
  COUNTER,
  element,
  fromIntegers,
  load,
  loadSplat,
  loadWords,
  local,
  Loop,
  max,
  min,
  moduleOf,
  multiply,
  select,
  shuffle,
  store,
  store4Bytes,
  store8Bytes,
  subtract,
  swizzle,
  type Code,
  type Place,
} from './wasm.js';

export const GROUP_PIXELS = 8;
export const GROUP_BYTES = 96;

/** It takes the groups that it starts and ends at, and then addresses. */
export type Kernel = (first: number, end: number, ...addresses: number[]) => void;

export interface Kernels {
  readonly memory: WebAssembly.Memory;
  /** `weights, out, y, nearU, farU, nearV, farV`. Its weights take chroma as four times its code. */
  readonly decode: Kernel;
  /** `weights, out, ...inputs`, by the number of inputs. */
  readonly combine: readonly Kernel[];
  /** `out, under, rgba`, which is premultiplied bytes. */
  readonly over: Kernel;
  /** `weights, upper, lower, upperY, lowerY, u, v`. */
  readonly encode: Kernel;
}

const CHANNELS = [0, 1, 2];
const HALVES = [0, 1];
/** Adding this to a float leaves it rounded in the lowest bits. */
const ROUNDER = 2 ** 23;

/** A kernel's addresses, which follow its two bounds. */
const address = (index: number): Code => local(2 + index);
const inRow = (row: Code, half: number, channel: number): Place => [
  element(row, GROUP_BYTES),
  48 * half + 16 * channel,
];
const picks = (pick: (index: number) => number): Code =>
  Array.from({ length: 16 }, (_, index) => pick(index));
const clamp = (value: Code): Code => min(max(value, constant(0)), constant(1));

/** Four integers of `length` bytes, which start at byte `first` and lie `step` apart, as floats. */
function floatsOf(vector: Code, first: number, step: number, length = 1): Code {
  return fromIntegers(
    swizzle(
      vector,
      picks((at) => (at % 4 < length ? first + step * (at >> 2) + (at % 4) : 255)),
    ),
  );
}

/** One channel of the result. The weights are at the first address. */
function weigh(channel: number, values: readonly Code[]): Code {
  const weight = (index: number): Code =>
    loadSplat([address(0), 4 * (channel * (values.length + 1) + index)]);
  return values.reduce((sum, value, index) => add(sum, multiply(value, weight(index + 1))), weight(0));
}

function storeWeighed(loop: Loop, half: number, values: readonly Code[]): void {
  const held = values.map((value) => loop.let(value));
  for (const channel of CHANNELS)
    loop.do(store(inRow(address(1), half, channel), clamp(weigh(channel, held))));
}

/** Chroma is interpolated as a texture would be: 3 to 1 between rows, and halfway for an odd pixel. */
function decode(): Loop {
  const loop = new Loop();
  const luma = loop.let(load([element(address(2), 8), 0]));
  const chroma = [3, 5].map((index) => {
    const [near, far] = [index, index + 1].map((row) => loadWords([element(address(row), 4), 0])) as [
      Code,
      Code,
    ];
    const held = loop.let(near);
    const words = loop.let(addWords(addWords(held, held), addWords(held, far)));
    const even = loop.let(floatsOf(words, 0, 2, 2));
    return [even, multiply(add(even, floatsOf(words, 2, 2, 2)), constant(0.5))];
  });
  for (const half of HALVES)
    storeWeighed(loop, half, [floatsOf(luma, half, 2), ...chroma.map((halves) => halves[half]!)]);
  return loop;
}

function combine(inputCount: number): Loop {
  const loop = new Loop();
  const rows = Array.from({ length: inputCount }, (_, index) => address(2 + index));
  for (const half of HALVES)
    storeWeighed(
      loop,
      half,
      rows.flatMap((row) => CHANNELS.map((channel) => load(inRow(row, half, channel)))),
    );
  return loop;
}

function over(): Loop {
  const loop = new Loop();
  const [left, right] = [0, 16].map((offset) => load([element(address(2), 32), offset])) as [Code, Code];
  for (const half of HALVES) {
    const pixels = loop.let(
      shuffle(
        left,
        right,
        picks((at) => 4 * half + 8 * (at >> 2) + (at % 4)),
      ),
    );
    const level = (channel: number): Code => multiply(floatsOf(pixels, channel, 4), constant(1 / 255));
    const through = loop.let(subtract(constant(1), level(3)));
    for (const channel of CHANNELS) {
      const under = multiply(load(inRow(address(1), half, channel)), through);
      loop.do(store(inRow(address(0), half, channel), clamp(add(level(channel), under))));
    }
  }
  return loop;
}

/** As `packYuv` does, it weighs three columns as 1-2-1 for each chroma sample. Its loop must start at 0. */
function encode(): Loop {
  const loop = new Loop();
  const rounded = (level: Code): Code => add(min(level, constant(255)), constant(ROUNDER));
  const [upper, lower] = [1, 2].map((index) => {
    const halves = HALVES.map((half) =>
      CHANNELS.map((channel) => loop.let(load(inRow(address(index), half, channel)))),
    );
    const [even, odd] = halves.map((color) => rounded(weigh(0, color))) as [Code, Code];
    const luma = shuffle(
      even,
      odd,
      picks((at) => 16 * (at % 2) + 4 * ((at >> 1) % 4)),
    );
    loop.do(store8Bytes([element(address(index + 2), 8), 0], luma));
    return halves;
  }) as [Code[][], Code[][]];
  const sited = CHANNELS.map((channel) => {
    const [even, odd] = HALVES.map((half) =>
      loop.let(add(upper[half]![channel]!, lower[half]![channel]!)),
    ) as [Code, Code];
    const lastOdd = loop.variable();
    const edge = shuffle(
      even,
      even,
      picks((at) => at % 4),
    );
    const before = shuffle(
      select(lastOdd.get, edge, COUNTER),
      odd,
      picks((at) => 12 + at),
    );
    const mean = loop.let(multiply(add(add(before, odd), add(even, even)), constant(1 / 8)));
    lastOdd.set(odd);
    return mean;
  });
  for (const channel of [1, 2]) {
    const samples = swizzle(
      rounded(weigh(channel, sited)),
      picks((at) => 4 * (at % 4)),
    );
    loop.do(store4Bytes([element(address(4 + channel), 4), 0], samples));
  }
  return loop;
}

let kernels: Kernels | null | undefined;

/** Null where WebAssembly has no SIMD, or a page's policy forbids it. */
export function loadKernels(): Kernels | null {
  if (kernels !== undefined) return kernels;
  try {
    const loops = [decode(), over(), encode(), combine(0), combine(1), combine(2)];
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(moduleOf(loops)));
    const [first, second, third, ...rest] = loops.map((_, index) => exports[index] as Kernel);
    const memory = exports[loops.length] as WebAssembly.Memory;
    return (kernels = { memory, decode: first!, over: second!, encode: third!, combine: rest });
  } catch {
    return (kernels = null);
  }
}
