import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Set `CHROMIUM` to use a browser that is not on the path. */
export function findChromium() {
  return process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
}

/** The same, with `FIREFOX`. */
export function findFirefox() {
  return process.env.FIREFOX ?? findProgram('firefox-esr', 'firefox');
}
