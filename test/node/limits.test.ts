import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

/** Most of it goes on loading the library. CPU time, unlike the clock's, holds on a busy machine. */
const CPU_SECONDS = 90;
const HEAP_MB = 384;
/** The inputs claim gigabytes. */
const MOST_GROWTH_MB = 100;

/** Where a limit is part of a format or an argument, that has the code. */
const OWN_CODES = {
  'a capture of 30,000²': 'INVALID_ARGUMENT',
  'a generated table of size 1000': 'INVALID_ARGUMENT',
  'a .cube of size 1000': 'INVALID_TABLE',
  'metadata nested 100,000 deep': 'INVALID_METADATA',
  'a preset nested 100,000 deep': 'INVALID_PRESET',
  'a movie that lists 2³¹ frames in 2 kB': 'DECODE_FAILED',
  'an H.265 picture of 200,000 parameter sets': 'thrown away',
};

test('input past each limit is refused, under a cap on memory and time', { timeout: 900_000 }, async () => {
  const node = `"$0" --expose-gc --max-old-space-size=${HEAP_MB} test/support/past-limits.mjs`;
  const { stdout } = await promisify(execFile)('sh', [
    '-c',
    `ulimit -t ${CPU_SECONDS} && exec ${node}`,
    process.execPath,
  ]);
  const results = Object.entries(JSON.parse(stdout));
  expect(results.length).toBeGreaterThan(25);
  for (const [name, { outcome, grownMB }] of results) {
    expect(outcome, name).toBe(OWN_CODES[name] ?? 'TOO_LARGE');
    expect(grownMB, name).toBeLessThan(MOST_GROWTH_MB);
  }
});
