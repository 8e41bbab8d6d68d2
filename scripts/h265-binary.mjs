import assert from 'node:assert/strict';
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Faults of version 1.4.5, each as the WebAssembly code that has it and the code to put in its place. */
const PATCHES = [
  {
    // It scales the residual by 15 − depth bits, with a rounding term of 1 << (14 − depth). For the 4×4 blocks of
    // Main and Main 10, section 8.6.4.2 of H.265 makes those 13 and 12. Hardware encoders use them all the time.
    fault: 'transform skip',
    code: '410e 2004 410f 2004 410f 48 2201 1b 2202 6b 74 4100 2001 1b 2104 410f',
    mended: '410c 2004 410f 2004 410f 48 2201 1b 2202 6b 74 4100 2001 1b 2104 410d',
  },
  {
    // SAO's four bands wrap from the brightest to the darkest (section 8.7.3.2), and it drops those past 31.
    // This becomes: for (k = 0; k < 4; k++) table[(position + k) & 31] = offsets[k].
    fault: "SAO's band table",
    code: `0240 2008 411f 4a 0d00 2021 2008 4102 74 6a 2201 202f 2009 4114 6c 6a 2203 280200 360200
      2008 411f 46 0d00 2001 2003 280204 360204  2008 411d 4a 0d00 2001 2003 280208 360208
      2008 411d 46 0d00 2001 2003 28020c 36020c 0b`,
    mended: `4100 2101 0340  2021 2008 2001 6a 411f 71 4102 74 6a
      202f 2009 4114 6c 6a 2001 4102 74 6a 280200 360200  2001 4101 6a 2201 4104 49 0d00 0b`,
  },
  {
    // The same, where it goes sample by sample. Dropping a test for a zero offset makes room for the `& 31`.
    fault: "SAO's band index",
    code: '2017 76 2008 6b 2220 4103 4b 0d00 201a 2020 4102 74 6a 280200 2220 45 0d00',
    mended: '2017 76 2008 6b 411f 71 2220 4103 4b 0d00 201a 2020 4102 74 6a 280200 2120',
  },
];

const NOP = 0x01;
const bytesOf = (hex) => Buffer.from(hex.replace(/\s/g, ''), 'hex');

/** Gives a corrected copy of `@hevcjs/core`'s binary. It throws if that is not the one that was examined. */
export function patchBinary(published) {
  const patched = Buffer.from(published);
  for (const { fault, code, mended } of PATCHES) {
    const faulty = bytesOf(code);
    const at = published.indexOf(faulty);
    assert(
      at >= 0 && at === published.lastIndexOf(faulty),
      `@hevcjs/core's binary does not have the fault in ${fault} exactly once. If a new version has fixed it, remove its patch.`,
    );
    patched.fill(NOP, at, at + faulty.length).set(bytesOf(mended), at);
  }
  return patched;
}

/** The path of the corrected binary, which the source imports as `#h265-binary`. It is written if it is missing. */
export function patchedBinaryPath() {
  const bytes = patchBinary(readFileSync(inRoot('node_modules/@hevcjs/core/wasm/hevc-decode.wasm')));
  const path = inRoot(`.cache/h265/${createHash('sha256').update(bytes).digest('hex').slice(0, 16)}.wasm`);
  if (existsSync(path)) return path;
  // Several processes may get here at once.
  const partial = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(partial, bytes);
  renameSync(partial, path);
  return path;
}
