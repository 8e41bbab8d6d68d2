import type { Device, TextureFormat } from '../../core/index.js';
import { rowOf, type FrameShape } from '../../media/frames/frame-shape.js';
import { toHalf } from '../../media/half-float.js';

/** Full floats, or the bits of half ones. */
export type Floats = Float32Array | Uint16Array;

/** How a GPU holds a frame's samples, such that it can interpolate them. */
export interface SampleStorage {
  /** By the number of channels. */
  readonly formats: Readonly<Record<number, TextureFormat>>;
  /** The byte or word that a shader reads as 1. */
  readonly unit: number;
  /** How words become floats, if the GPU cannot take them as they are. */
  readonly floats?: {
    readonly Type: Float32ArrayConstructor | Uint16ArrayConstructor;
    write(words: Uint16Array, out: Floats, offset: number): void;
  };
}

const BYTES: SampleStorage = { formats: { 1: 'r8', 2: 'rg8', 4: 'rgba8' }, unit: 0xff };

const WORDS: SampleStorage = { formats: { 1: 'r16', 2: 'rg16' }, unit: 0xffff };

const FULL_FLOATS: SampleStorage = {
  formats: { 1: 'r32f', 2: 'rg32f' },
  unit: 1,
  floats: { Type: Float32Array, write: (words, out, offset) => out.set(words, offset) },
};

/** With this, no word overflows a half float or is subnormal, which a GPU may read as 0. */
const HALF_UNIT = 4096;

const HALF_FLOATS: SampleStorage = {
  formats: { 1: 'r16f', 2: 'rg16f' },
  unit: HALF_UNIT,
  floats: { Type: Uint16Array, write: writeHalves },
};

/**
 * WebGL2 alone interpolates nothing deeper than a byte but half floats, which are the slowest to make. A word
 * cannot go as two bytes: llvmpipe, for one, rounds what it interpolates from the high ones.
 */
export function storageOf(shape: FrameShape, device: Device): SampleStorage {
  if (rowOf(shape).bits === 8) return BYTES;
  if (device.has('EXT_texture_norm16')) return WORDS;
  return device.has('OES_texture_float_linear') ? FULL_FLOATS : HALF_FLOATS;
}

let halfOfWord: Uint16Array | undefined;

function writeHalves(words: Uint16Array, out: Floats, offset: number): void {
  const halves = (halfOfWord ??= new Uint16Array(0x10000).map((_, word) => toHalf(word / HALF_UNIT)));
  for (let index = 0; index < words.length; index++) out[offset + index] = halves[words[index]!]!;
}
