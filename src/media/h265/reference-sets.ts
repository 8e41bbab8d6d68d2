// Reference picture sets, by sections 7.3.6.1, 7.3.7 and 7.4.8 of H.265.
import type { BitReader } from './bit-reader.js';

/** Short-term pictures that must be kept, by their difference in picture order count (POC). */
export type ReferenceSet = readonly { readonly delta: number; readonly used: boolean }[];

export interface LongTermReference {
  /** The low bits of its POC. */
  readonly orderLsb: number;
  readonly used: boolean;
  /** How many times those bits have wrapped since. Unset if they alone tell it from the others. */
  readonly cycles?: number;
}

/** Nearest first: those before this picture in presentation order, and then those after it. */
export function readReferenceSet(
  reader: BitReader,
  earlier: readonly ReferenceSet[],
  inSlice = false,
): ReferenceSet {
  const set = [];
  if (earlier.length && reader.flag()) {
    const model = earlier.at(inSlice ? -1 - reader.number(earlier.length - 1) : -1)!;
    const shift = (reader.flag() ? -1 : 1) * (reader.number() + 1);
    for (const { delta } of [...model, { delta: 0 }]) {
      const used = reader.flag();
      if ((used || reader.flag()) && delta + shift) set.push({ delta: delta + shift, used });
    }
    return set.sort(
      (a, b) => Math.sign(a.delta) - Math.sign(b.delta) || Math.abs(a.delta) - Math.abs(b.delta),
    );
  }
  for (const [side, count] of [reader.number(16), reader.number(16)].entries()) {
    for (let index = 0, delta = 0; index < count; index++) {
      delta += (side ? 1 : -1) * (reader.number() + 1);
      set.push({ delta, used: reader.flag() });
    }
  }
  return set;
}

export function readLongTermEntry(reader: BitReader, orderBits: number): LongTermReference {
  return { orderLsb: reader.bits(orderBits), used: reader.flag() };
}

/** A slice picks some from those that its sequence has `listed`, and spells out the others. */
export function readLongTermReferences(
  reader: BitReader,
  listed: readonly LongTermReference[],
  orderBits: number,
): LongTermReference[] {
  const picked = listed.length && reader.number(listed.length);
  let cycles = 0;
  return Array.from({ length: picked + reader.number(32) }, (_, index) => {
    const entry = index < picked ? listed[reader.index(listed.length)] : readLongTermEntry(reader, orderBits);
    if (!entry) throw new RangeError('A slice names a long-term picture that is not listed.');
    if (index === picked) cycles = 0;
    return reader.flag() ? { ...entry, cycles: (cycles += reader.number()) } : entry;
  });
}
