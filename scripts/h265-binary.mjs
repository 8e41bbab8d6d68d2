import assert from 'node:assert/strict';
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/**
 * Version 1.4.5 scales the residual of a transform-skip block by 15 − depth bits, with a rounding term of
 * 1 << (14 − depth). For the 4×4 blocks of Main and Main 10, section 8.6.4.2 of H.265 makes those 13 and 12.
 * Hardware encoders use such blocks all the time. Both are `i32.const`s: the second byte here, and the last.
 */
const FAULTY = Buffer.from('410e2004410f2004410f4822011b22026b74410020011b2104410f', 'hex');

/** Gives a corrected copy of `@hevcjs/core`'s binary. It throws if that is not the one that was examined. */
export function patchBinary(published) {
  const at = published.indexOf(FAULTY);
  assert(
    at >= 0 && at === published.lastIndexOf(FAULTY),
    "@hevcjs/core's binary does not hold the transform-skip fault exactly once. If a new version has fixed it, remove this patch.",
  );
  const patched = Buffer.from(published);
  patched[at + 1] = 12;
  patched[at + FAULTY.length - 1] = 13;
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
