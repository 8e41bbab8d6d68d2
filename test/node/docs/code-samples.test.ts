import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { examplesOn, PAGES } from '../../../scripts/manual.mjs';

const EXTENSIONS = { ts: 'ts', typescript: 'ts', tsx: 'tsx', js: 'js', javascript: 'js', jsx: 'jsx' };
const FENCE = /^ *```(\w+)(.*)\n([^]*?)^ *```/gm;
const MODULE_SCRIPT = /<script([^>]*(?:module|setup)[^>]*)>([^]*?)<\/script>/g;

/** A page's code blocks, and the modules inside its HTML and Vue ones. Each keeps its line numbers. */
function samplesOn(page, markdown = readFileSync(page, 'utf8')) {
  return [...markdown.matchAll(FENCE)].flatMap(({ 1: language, 2: title, 3: block, index }) => {
    if (title.includes('[examples/')) return []; // checked in its own file
    const found = EXTENSIONS[language]
      ? [[EXTENSIONS[language], block]]
      : Array.from(block.matchAll(MODULE_SCRIPT), ([, tag, code]) => [/"ts"/.test(tag) ? 'ts' : 'js', code]);
    return found.map(([extension, code]) => {
      const above = markdown.slice(0, markdown.indexOf(code, index)).replace(/.+/g, '');
      const macros =
        language === 'vue' ? "import { defineEmits, defineExpose, defineProps } from 'vue';" : '';
      return [resolve(`${page}.${above.length}.${extension}`), macros + above + code];
    });
  });
}

function problemsIn(samples, files) {
  const { options } = ts.parseJsonConfigFileContent(
    ts.readConfigFile('tsconfig.json', ts.sys.readFile).config,
    ts.sys,
    '.',
  );
  Object.assign(options, {
    // As in a user's page.
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    allowJs: true,
    checkJs: true,
    jsx: ts.JsxEmit.ReactJSX,
    moduleDetection: ts.ModuleDetectionKind.Force,
    skipLibCheck: false,
  });
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => samples.get(path) ?? ts.sys.readFile(path);
  const names = [...samples.keys(), ...files];
  const program = ts.createProgram(names, options, host);
  return names
    .map((name) => program.getSourceFile(name))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .filter(({ file, code }) => /\.tsx?$/.test(file.fileName) || code < 7000) // JavaScript may leave types unsaid
    .map((problem) => ts.formatDiagnostic(problem, host).trim());
}

test(
  'every sample in the README and the manual, every example, and each test of types, type-checks',
  { timeout: 600_000 },
  () => {
    const wrong = "```ts\nimport { sepia } from 'framepipe/filters';\nsepia({ intensty: 1 });\n```";
    const samples = new Map([...PAGES.flatMap((page) => samplesOn(page)), ...samplesOn('wrong.md', wrong)]);
    const examples = readdirSync('examples').filter((name) => /\.(ts|mjs)$/.test(name));
    const types = readdirSync('test/node/types').map((name) => join('test/node/types', name));
    const files = [
      'test/node/docs/given-names.d.ts',
      ...types,
      'src/node/libheif.d.ts',
      ...examples.map((name) => join('examples', name)),
    ];
    expect(problemsIn(samples, files)).toEqual([expect.stringMatching(/^wrong\.md\.1\.ts\(3,9\).*intensty/)]);
  },
);

test('every example that a page includes is run by a test', () => {
  const textOf = (paths) => paths.map((path) => readFileSync(path, 'utf8')).join('');
  const included = examplesOn(textOf(PAGES)).map((path) => path.replace(/\.\w+$/, ''));
  const tests = textOf(
    readdirSync('test', { recursive: true }).flatMap((name) =>
      name.endsWith('.test.ts') ? `test/${name}` : [],
    ),
  );
  expect(included.filter((example) => !tests.includes(`/${example}.`))).toEqual([]);
});
