// Two public-domain portraits for the tests, taken out of Debian's packages without installing those.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { findProgram } from './find-programs.mjs';

const FOLDER = '.cache/portraits';
const FILES = {
  'python3-skimage': 'usr/lib/python3/dist-packages/skimage/data/astronaut.png',
  'python-matplotlib-data': 'usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg',
};

export const hasPortraits = () =>
  Object.values(FILES).every((path) => existsSync(join(FOLDER, basename(path))));

export function extractPortraits() {
  if (!findProgram('apt-get')) {
    console.error(`Put these in ${FOLDER}, from scikit-image and Matplotlib: astronaut.png grace_hopper.jpg`);
    process.exit(1);
  }
  const cwd = mkdtempSync(join(tmpdir(), 'portraits-'));
  try {
    execFileSync('apt-get', ['-qq', 'download', ...Object.keys(FILES)], { cwd });
    for (const archive of readdirSync(cwd)) execFileSync('dpkg-deb', ['-x', archive, '.'], { cwd });
    mkdirSync(FOLDER, { recursive: true });
    for (const path of Object.values(FILES)) copyFileSync(join(cwd, path), join(FOLDER, basename(path)));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
