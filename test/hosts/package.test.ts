// What a user gets from `npm install`.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, test } from 'vitest';
import { createProject, run, tool } from './npm.js';

const { folder, tarball, app } = inject('installed');
const installed = join(app, 'node_modules/framepipe');

function filesIn(root) {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)));
}

function digestsOf(root) {
  const digest = (file) =>
    createHash('sha256')
      .update(readFileSync(join(root, file)))
      .digest('hex');
  return Object.fromEntries(filesIn(root).map((file) => [file, digest(file)]));
}

function expectNothingNative(project) {
  const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([]);
  expect(filesIn(join(project, 'node_modules')).filter((file) => /\.(node|gyp)$/.test(file))).toEqual([]);
}

test('a git URL gives the very files that the tarball does, and compiles nothing native on the way', async () => {
  const repository = join(folder, 'repository');
  const files = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(repository, file));
  const git = (...args) => run(repository, 'git', '-c', 'user.name=Test', '-c', 'user.email=', ...args);
  await git('init');
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '--message', 'The working tree');

  // npm installs the development packages in a clone of its own. Their logs say which scripts that ran.
  const logs = join(folder, 'logs');
  const project = await createProject(
    folder,
    'from-git',
    `git+${pathToFileURL(repository)}`,
    `--logs-dir=${logs}`,
  );
  const log = filesIn(logs).map((file) => readFileSync(join(logs, file), 'utf8'));
  expect(log.join('')).toMatch(/"install" .*"--include" "dev"/);
  expect(log.join('').match(/ info run ((gl|node-av|sharp)@|.*gyp).*/g)).toBeNull();
  expect(digestsOf(join(project, 'node_modules/framepipe'))).toEqual(digestsOf(installed));
  expectNothingNative(project);
});

test("a browser user's install has nothing native", () => expectNothingNative(app));

test('publint passes', async () => {
  expect(await tool(folder, 'publint', 'run', '--strict', '--level', 'warning', tarball)).toMatch(/All good/);
});

test('arethetypeswrong passes, for a package of ES modules', async () => {
  const report = await tool(folder, 'attw', '--profile', 'esm-only', '--no-definitely-typed', tarball);
  expect(report).toMatch(/framepipe\/player.*framepipe\/shaders/s);
});

test('the licences of all the code that it holds ship with it', () => {
  expect(readFileSync(join(installed, 'LICENSE'), 'utf8')).toMatch(/MIT License/);
  const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8');
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const held = [
    '@hevcjs/core',
    'mediabunny',
    ...Object.keys(dependencies).filter((name) => !name.includes('aac')),
  ];
  for (const name of held) {
    const file = readdirSync(`node_modules/${name}`).find((each) => each.startsWith('LICENSE'));
    expect(notices, name).toContain(readFileSync(`node_modules/${name}/${file}`, 'utf8'));
  }
  expect(readFileSync(join(installed, 'dist/sources/h265/worker.js'), 'utf8')).toMatch(/MIT License/);
});

test('so do the LGPL, the notice for the AAC encoder and the notes on patents', () => {
  const notice = readFileSync(join(installed, 'NOTICE.md'), 'utf8');
  expect(notice).toMatch(/aac-encoder.*FFmpeg.*Lesser General Public.*H\.265.*patents.*AAC.*patents/s);
  expect(readFileSync(join(installed, 'licenses/LGPL-2.1.txt'), 'utf8')).toMatch(/LESSER GENERAL PUBLIC/);
});

test.for(['nodenext', 'preserve'])(
  'its types check with module %s and no skipLibCheck, and catch a mistyped parameter',
  async (module) => {
    const program = `
      import { capture, Display, Movie, Scene, type Target } from 'framepipe';
      import { harrisCornerDetection, sepia } from 'framepipe/filters';
      import { createHeadlessContext } from 'framepipe/node';
      import { AlphaVideo } from 'framepipe/player';
      import { fromShadertoy } from 'framepipe/shaders';
      import { personMask, personModel } from 'framepipe/vision';
      const context = await createHeadlessContext();
      const tone = (await Movie.open('a.mp4', { context })).pipe(sepia({ intensity: 1 }));
      const target: Target = { receive: ({ framebuffer }) => void capture(framebuffer) };
      tone.addTarget(target).pipe(harrisCornerDetection()).pipe(new Display(new OffscreenCanvas(1, 1)));
      new Scene({ width: 1, height: 1 }).add(await AlphaVideo.open('b.mp4'), { blendMode: 'screen' });
      tone.pipe(fromShadertoy('')({ time: 1 }));
      personMask(tone, personModel({ runtime: '/mediapipe', model: 'selfie.tflite' }));
      // @ts-expect-error
      tone.set({ intensty: 1 });`;
    writeFileSync(join(app, 'user.ts'), program);
    const flags = ['--noEmit', '--strict', '--module', module, '--target', 'es2022'];
    expect(await tool(app, 'tsc', ...flags, 'user.ts')).toBe('');
  },
);
