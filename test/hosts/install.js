// Builds, packs and installs the package once, outside the checkout, for all the tests of this folder.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mediaFiles } from './media.js';
import { createProject, pinned, run, tool } from './npm.js';

const FRAMEWORKS = ['react', 'react-dom', '@types/react', 'vue'];

/** The samples of a page whose first line names their file. */
function samplesOf(page) {
  const samples = readFileSync(page, 'utf8').matchAll(
    /^```\w+\n((?:\/\/|<!--) (\S+\.\w+)(?: -->)?\n.*?)^```$/gms,
  );
  return Object.fromEntries([...samples].map(([, code, name]) => [name, code]));
}

function write(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

/** Adds the apps' code and media, and makes the build that several tests serve. */
export async function prepareApp(app) {
  cpSync('test/hosts/app', app, { recursive: true });
  write(join(app, 'site/public/media'), await mediaFiles());
  write(join(app, 'frameworks'), samplesOf('docs/frameworks.md'));
  await tool(join(app, 'site'), 'vite', 'build');
}

export default async function install({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'framepipe-'));
  await run('.', 'npm', 'pack', '--pack-destination', folder);
  const tarball = join(folder, readdirSync(folder)[0]);
  const app = await createProject(folder, 'app', tarball, ...FRAMEWORKS.map(pinned));
  await prepareApp(app);
  provide('installed', { folder, tarball, app });
  return () => rmSync(folder, { recursive: true });
}
