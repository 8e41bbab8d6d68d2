import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Runs each list of arguments in a scratch folder, and returns the file that the last one names last. */
export function ffmpeg(commands, input) {
  const cwd = mkdtempSync(join(tmpdir(), 'framepipe-'));
  try {
    for (const args of commands) execFileSync('ffmpeg', ['-v', 'error', '-y', ...args], { cwd, input });
    return readFileSync(join(cwd, commands.at(-1).at(-1)));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
