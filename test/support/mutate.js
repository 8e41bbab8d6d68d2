// Seeded damage to files, for the parsers' tests.
import { random } from './images.js';

const EDGE_BYTES = [0, 1, 3, 0x0a, 0x22, 0x2d, 0x2e, 0x39, 0x65, 0x7f, 0x80, 0xff];
const JUNK = [
  ...[
    null,
    true,
    [],
    {},
    [[]],
    [0, 0, 0, 0],
    [-9, -9, 1e9, 1e9],
    [1e308, 1e308, 1e308, 1e308],
    { length: 4 },
  ],
  ...[0, -1, 0.5, 1e-9, 1e-320, 90, 4097, 2 ** 31, 1e30, 1e308],
  ...[
    '',
    ' ',
    '12',
    'NaN',
    'constructor',
    '__proto__',
    '\ud800',
    '\0',
    '..',
    '../a',
    '/a',
    '//a/b',
    'a:b',
    '\\a',
  ],
];
const POISON = '{"__proto__":{"polluted":1},"constructor":{"prototype":{"polluted":1}}}';

export function mutator(seed) {
  const next = random(seed);
  const below = (limit) => Math.floor(next() * limit);
  const pick = (list) => list[below(list.length)];

  /** A copy with up to four edits, all within its first `reach` bytes. */
  function bytes(file, reach = Infinity) {
    const copy = [...file];
    for (let edits = 1 + below(4); edits > 0; edits--) {
      const at = below(Math.min(reach, copy.length));
      pick([
        () => (copy[at] ^= 1 << below(8)),
        () => (copy[at] ^= 1 << below(8)),
        () => (copy[at] = pick(EDGE_BYTES)),
        () => copy.fill(pick(EDGE_BYTES), at, at + 4),
        () => copy.splice(at, 1 + below(8)),
        () => copy.splice(at, 0, ...copy.slice(below(copy.length)).slice(0, 1 + below(24))),
        () => next() < 0.3 && copy.splice(at),
      ])();
    }
    return Uint8Array.from(copy);
  }

  /** The JSON of a copy in which a few values are junk, gone, swapped or given keys that poison prototypes. */
  function json(value) {
    const copy = JSON.parse(JSON.stringify(value));
    const placesIn = (parent) =>
      Object(parent) === parent
        ? Object.keys(parent).flatMap((key) => [[parent, key], ...placesIn(parent[key])])
        : [];
    const places = placesIn(copy);
    for (let edits = 1 + below(2); edits > 0; edits--) {
      const [[parent, key], [other, otherKey]] = [pick(places), pick(places)];
      const poisoned = () => ({ ...parent[key], ...JSON.parse(POISON) });
      const junk = () => pick(JUNK);
      parent[key] = structuredClone(
        pick([junk, junk, junk, poisoned, () => undefined, () => other[otherKey]])(),
      );
    }
    return JSON.stringify(copy);
  }

  /** JSON's bytes, damaged in either way. */
  const jsonFile = (value) =>
    next() < 0.7
      ? new TextEncoder().encode(json(value))
      : bytes(new TextEncoder().encode(JSON.stringify(value)));

  return { bytes, json, jsonFile, pick };
}
