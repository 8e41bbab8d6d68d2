// The installed package in Node, with no DISPLAY.
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { createProject, pinned, run } from './npm.js';

const { folder, tarball, app } = inject('installed');

/** Resolves only once the program has exited by itself. */
async function printedBy(project, program) {
  return JSON.parse(await run(project, process.execPath, '--input-type=module', '--eval', program));
}

const IMPORT_ALL = `
  const { default: { exports } } = await import('framepipe/package.json', { with: { type: 'json' } });
  const entries = Object.keys(exports).filter((path) => !path.endsWith('.json'));
  const importAll = () => Promise.all(entries.map((path) => import('framepipe' + path.slice(1))));`;

test('with only gl added, it imports every entry point, unpacks a frame and exits', async () => {
  const program = `${IMPORT_ALL}
    const library = Object.assign({}, ...(await importAll()));
    const { alphaMask, capture, createHeadlessContext, FrameSource, Movie, Picture } = library;
    const context = await createHeadlessContext();
    const source = new FrameSource({ context });
    source.push(Uint8Array.of(128, 64), { format: 'GREY', codedWidth: 2, codedHeight: 1 });
    const { data } = await capture(source.pipe(alphaMask()));
    const files = [Picture.load('${join(app, 'site/public/media/picture.png')}', { context }), Movie.open('${join(app, 'site/public/media/sound.mp4')}', { context })];
    const errors = await Promise.all(files.map((file) => file.catch(({ code, message }) => code + ' ' + message)));
    console.log(JSON.stringify([[...data], ...errors]));`;
  expect(await printedBy(await createProject(folder, 'server', tarball, pinned('gl')), program)).toEqual([
    [128, 128, 128, 128],
    expect.stringMatching(/^MISSING_DEPENDENCY .*npm install sharp/),
    expect.stringMatching(/^MISSING_DEPENDENCY .*npm install @mediabunny\/server/),
  ]);
});

test('with nothing added, importing leaves no trace, and drawing says what it needs', async () => {
  const program = `${IMPORT_ALL}
    const touched = [];
    for (const name of ['window', 'self', 'document', 'navigator', 'customElements', 'OffscreenCanvas', 'Worker'])
      Object.defineProperty(globalThis, name, { configurable: true, get: () => void touched.push(name) });
    const before = Reflect.ownKeys(globalThis);
    const library = Object.assign({}, ...(await importAll()));
    const traces = [...touched, ...Reflect.ownKeys(globalThis).filter((name) => !before.includes(name))].map(String);
    const calls = [async () => library.createContext(), library.createHeadlessContext];
    const errors = await Promise.all(calls.map((call) => call().catch(({ code, message }) => code + ' ' + message)));
    console.log(JSON.stringify([traces, ...errors]));`;
  expect(await printedBy(app, program)).toEqual([
    [],
    expect.stringMatching(/^WEBGL_UNAVAILABLE .*createHeadlessContext/),
    expect.stringMatching(/^MISSING_DEPENDENCY .*npm install gl@9/),
  ]);
});
