// A tiny colour font, so that tests of web fonts and emoji need none installed.

const words = (...values) => values.flatMap((value) => [(value >> 8) & 255, value & 255]);
const longs = (...values) => values.flatMap((value) => words(value >>> 16, value));
const zeros = (count) => Array(count).fill(0);

/** A TrueType file in which one character is a square, 800 of 1000 units a side, in its own colour. */
export function colorFont(character, [red, green, blue]) {
  const code = character.codePointAt(0);
  const square = [
    ...words(1, 100, 0, 900, 800, 3, 0),
    1,
    1,
    1,
    1,
    ...words(100, 0, 800, 0, 0, 800, 0, -800, 0),
  ];
  const tables = {
    COLR: [...words(0, 1), ...longs(14, 20), ...words(1, 1, 0, 1, 2, 0)],
    CPAL: [...words(0, 1, 1, 1), ...longs(14), ...words(0), blue, green, red, 255],
    'OS/2': [
      ...words(1, 1000, 400, 5),
      ...zeros(54),
      ...words(64, 0, -1, 900, -100, 0, 900, 100),
      ...zeros(8),
    ],
    cmap: [...words(0, 1, 3, 10), ...longs(12), ...words(12, 0), ...longs(28, 0, 1, code, code, 1)],
    glyf: [...square, ...square],
    head: [
      ...longs(0x10000, 0, 0, 0x5f0f3cf5),
      ...words(0, 1000),
      ...zeros(16),
      ...words(100, 0, 900, 800, 0, 8, 2, 0, 0),
    ],
    hhea: [...longs(0x10000), ...words(900, -100, 0, 1000, 0, 0, 900, 1), ...zeros(14), ...words(3)],
    hmtx: words(1000, 0, 1000, 100, 1000, 100),
    loca: words(0, 0, square.length / 2, square.length),
    maxp: [...longs(0x10000), ...words(3, 4, 1, 0, 0, 2), ...zeros(16)],
    name: words(0, 0, 6),
    post: [...longs(0x30000), ...zeros(28)],
  };
  const count = Object.keys(tables).length;
  const directory = [...longs(0x10000), ...words(count, 128, 3, 16 * count - 128)];
  const body = [];
  for (const [tag, bytes] of Object.entries(tables)) {
    directory.push(
      ...new TextEncoder().encode(tag),
      ...longs(0, 12 + 16 * count + body.length, bytes.length),
    );
    body.push(...bytes, ...zeros(-bytes.length & 3));
  }
  return Uint8Array.from([...directory, ...body]);
}
