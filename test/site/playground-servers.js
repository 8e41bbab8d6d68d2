// Origins other than the site's, for a stream and for copied code.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import ts from 'typescript';
import { build } from 'vite';
import { expect, onTestFinished } from 'vitest';
import { alias } from '../../scripts/aliases.mjs';
import { savedBy } from './site.js';

/** For `tolerated`. */
export const MOCK_SERVERS = /^GET http:\/\/127\.0\.0\.1:\d+\/mock\//;

/** A server that lasts for one test. It gives the URL of its folder. */
export async function serve(answer) {
  const server = createServer(answer);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mock/`;
}

async function bundle(code) {
  const entry = resolve('.cache/copied/graph.ts');
  mkdirSync('.cache/copied', { recursive: true });
  writeFileSync(entry, code);
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  const program = ts.createProgram([entry], options);
  const faults = ts.getPreEmitDiagnostics(program, program.getSourceFile(entry));
  expect(faults.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);

  const [{ output: chunks }] = await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias },
    build: { write: false, minify: false, lib: { entry, formats: ['es'], fileName: 'graph' } },
  });
  return chunks.map(({ fileName, code }) => [fileName, code]);
}

/**
 * Copies the code, type-checks it and bundles it. It runs on another origin, beside the files that were dropped and the
 * samples that its dialog offers. It gives the canvas, 512 wide and `height` high.
 */
export async function runCopied(page, dropped, height) {
  await page.getByRole('button', { name: 'Code', exact: true }).click();
  const code = await page.locator('dialog pre').textContent();
  expect(code).not.toContain(new URL(page.url()).origin);
  const files = new Map([
    ...(await bundle(code)),
    ['index.html', '<link rel="icon" href="data:,"><script type="module" src="graph.js"></script>'],
    ...dropped.map(({ name, buffer }) => [name, Buffer.from(buffer)]),
  ]);
  for (const link of await page.getByRole('dialog').getByRole('link').all())
    files.set(await link.textContent(), readFileSync(await savedBy(link)));

  const folder = await serve(({ url }, response) => {
    const name = decodeURIComponent(url.split('/').at(-1));
    const type = { js: 'text/javascript', html: 'text/html' }[name.split('.').at(-1)];
    response.writeHead(files.has(name) ? 200 : 404, type && { 'Content-Type': type }).end(files.get(name));
  });
  await page.goto(`${folder}index.html`);
  const canvas = page.locator('canvas');
  await canvas.evaluate((element, css) => (element.style.cssText = css), `width: 512px; height: ${height}px`);
  return canvas;
}
