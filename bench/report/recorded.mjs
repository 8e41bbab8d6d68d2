// The figures that the manual shows. Each job has a file of its own, so recording one leaves the others alone.
// A job is `{ name, machine, results }` in <group>/<name>.json. A script's Markdown is in <script>.md.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format, resolveConfig } from 'prettier';

const FOLDER = join(import.meta.dirname, '../recorded');

/** The jobs that users bring most. Their GL work is counted too. */
export const isMain = (name) =>
  /^(Six adjustments|Blur, σ (4|16|64)|I420 bytes to the screen), 1920×1080|wall of 12|eight filtered|64×64$/.test(
    name,
  );

export function fileOf(group, jobName) {
  const words = jobName
    .toLowerCase()
    .replaceAll('×', 'x')
    .match(/[a-z\d]+/g);
  return `${group}/${words.join('-')}.json`;
}

export async function writeFormatted(filepath, text) {
  mkdirSync(dirname(filepath), { recursive: true });
  writeFileSync(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}

/** JSON has no Infinity, which is the PSNR of an exact picture. */
function shortened(_, value) {
  if (typeof value !== 'number' || Number.isInteger(value)) return value;
  return value === Infinity ? 'exact' : Number(value.toPrecision(4));
}

const parse = (file, text) =>
  file.endsWith('.md') ? text : JSON.parse(text, (_, value) => (value === 'exact' ? Infinity : value));

export function record(file, figures) {
  const text = file.endsWith('.md') ? figures : JSON.stringify(figures, shortened);
  return writeFormatted(join(FOLDER, file), text);
}

/** The figures in a file, if there are any: now, or in a git revision. */
export function recorded(file, revision) {
  const path = join(FOLDER, file);
  if (!revision) return existsSync(path) ? parse(file, readFileSync(path, 'utf8')) : undefined;
  const git = (...args) => execFileSync('git', args, { cwd: FOLDER, encoding: 'utf8' });
  return git('ls-tree', revision, file) ? parse(file, git('show', `${revision}:./${file}`)) : undefined;
}

export function recordedFiles() {
  return readdirSync(FOLDER, { recursive: true })
    .filter((file) => /\.(json|md)$/.test(file))
    .map((file) => file.replaceAll('\\', '/'))
    .sort(new Intl.Collator('en', { numeric: true }).compare);
}
