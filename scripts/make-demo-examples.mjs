// Writes the inputs that the filters' examples name, such as a mask and a LUT, as files for the site.
// Usage: node scripts/make-demo-examples.mjs
import { mkdirSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { paint, pixelAt } from '../test/support/images.js';
import { PICTURES, warm } from '../test/support/sample-inputs.js';

const folder = new URL('../docs/public/samples/examples/', import.meta.url);
mkdirSync(folder, { recursive: true });

// On the site it fades in from the left, so that a blend shows its base beside its result.
const opaque = PICTURES.top();
const top = () => paint(256, 256, (x, y) => pixelAt(opaque, x, y).with(3, 3 * (x - 40)));

for (const [name, picture] of Object.entries({ ...PICTURES, top })) {
  const { data, ...size } = picture();
  const png = sharp(data, { raw: { ...size, channels: 4 } }).png({ adaptiveFiltering: true });
  writeFileSync(new URL(`${name}.png`, folder), await png.toBuffer());
}

const SIDE = 9;
const entries = Array.from({ length: SIDE ** 3 }, (_, index) =>
  warm([1, SIDE, SIDE ** 2].map((step) => (Math.floor(index / step) % SIDE) / (SIDE - 1)))
    .map((level) => Number(level.toFixed(3)))
    .join(' '),
);
writeFileSync(
  new URL('warm.cube', folder),
  ['TITLE "Warm"', `LUT_3D_SIZE ${SIDE}`, ...entries, ''].join('\n'),
);
