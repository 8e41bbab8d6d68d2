import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

// What `npm run` and the test runner put in the environment is no part of a user's.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|config_local)|NODE_ENV$|NODE_PATH$|VITEST|DISPLAY$|GIT_)/.test(name),
  ),
);

/** Gives what the program printed, and rejects with that if it fails. */
export async function run(cwd, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, timeout: 1_170_000 }).catch(
    (error) => {
      throw new Error(error.message + error.stdout);
    },
  );
  return stdout;
}

/** Runs one of the checkout's tools in a project outside it. */
export function tool(cwd, name, ...args) {
  return run(cwd, resolve('node_modules/.bin', name), ...args);
}

/** Names a package at the version that the checkout has. */
export function pinned(name) {
  return `${name}@${JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).version}`;
}

/** Makes a project with these packages, and gives its folder. */
export async function createProject(parent, name, ...packages) {
  const folder = join(parent, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name, private: true, type: 'module' }));
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
  return folder;
}
