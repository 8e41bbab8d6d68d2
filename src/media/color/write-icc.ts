import { bigEndian, bytesOfText, joined } from '../binary.js';
import { adaptation, D65, PRIMARIES, product, toXyz } from './gamut.js';

/** The white of ICC's connection space. */
const D50 = [0.9642, 1, 0.8249] as const;

const fixed = (...values: number[]): Uint8Array =>
  joined(values.map((value) => bigEndian(Math.round(value * 65536))));
const typed = (type: string, ...parts: Uint8Array[]): Uint8Array =>
  joined([bytesOfText(type), bigEndian(0), ...parts]);

/** One English string in UTF-16. An even length keeps the next tag aligned. */
function text(words: string): Uint8Array {
  const record = [
    bigEndian(1),
    bigEndian(12),
    bytesOfText('enUS'),
    bigEndian(2 * words.length),
    bigEndian(28),
  ];
  return typed('mluc', ...record, bytesOfText(words.replace(/./g, '\0$&')));
}

/** A version 4 display profile for Display P3. */
export function displayP3Icc(): Uint8Array {
  const sum = D50[0] + D50[1] + D50[2];
  const toD50 = adaptation(D65, [D50[0] / sum, D50[1] / sum]);
  const colorants = Array.from(product(toD50, toXyz(PRIMARIES['display-p3'])));
  const curve = typed('para', bigEndian(3 << 16), fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045));
  const tags = Object.entries({
    desc: text('Display P3'),
    cprt: text('No copyright'),
    wtpt: typed('XYZ ', fixed(...D50)),
    chad: typed('sf32', fixed(...[0, 3, 6, 1, 4, 7, 2, 5, 8].map((index) => toD50[index]!))),
    rXYZ: typed('XYZ ', fixed(...colorants.slice(0, 3))),
    gXYZ: typed('XYZ ', fixed(...colorants.slice(3, 6))),
    bXYZ: typed('XYZ ', fixed(...colorants.slice(6))),
    rTRC: curve,
    gTRC: curve,
    bTRC: curve,
  });

  const header = new Uint8Array(128);
  let end = header.length + 4 + 12 * tags.length;
  const table = tags.flatMap(([name, { length }]) => [
    bytesOfText(name),
    bigEndian((end += length) - length),
    bigEndian(length),
  ]);
  header.set(bigEndian(end));
  header.set([4, 0x30], 8);
  header.set(bytesOfText('mntrRGB XYZ '), 12);
  // The date, which must be a real one: 1 January 2026.
  header.set([0x07, 0xea, 0, 1, 0, 1], 24);
  header.set(bytesOfText('acsp'), 36);
  header.set(fixed(...D50), 68);
  return joined([header, bigEndian(tags.length), ...table, ...tags.map(([, body]) => body)]);
}
