import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { parse, tokTypes } from 'acorn';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { deflater, inflater } from '../../src/base/zlib.ts';
import { lacking } from '../support/floor.js';
import { without } from '../support/stubs.js';

/** What may be missing. The code asks before it uses these, and the profile of 2022 runs without them. */
const OPTIONAL = new RegExp(
  `^(${[
    '(Video|Audio)(Decoder|Encoder)|Encoded(Video|Audio)Chunk|VideoFrame|VideoColorSpace|AudioData',
    'OffscreenCanvas(RenderingContext2D)?|(Dec|C)ompressionStream',
    'HTMLVideoElement.(request|cancel)VideoFrameCallback|CanvasCaptureMediaStreamTrack.requestFrame|ImageCapture',
    'ShadowRoot.adoptedStyleSheets|CSSStyleSheet.replaceSync|Intl.Segmenter|SharedArrayBuffer',
    'WebGL2RenderingContext.(unpack|drawingBuffer)ColorSpace|ImageData.colorSpace|AudioContext.outputLatency',
    'Navigator.permissions|Permissions|PermissionStatus',
  ].join('|')})(\\.|$)`,
);

/** Each use in the source of something that the browser provides, as the compiler resolves it. */
function platformUses() {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  const program = ts.createProgram(fileNames, options);
  const checker = program.getTypeChecker();
  const isBuiltIn = (symbol) =>
    symbol?.declarations?.some((each) => program.isSourceFileDefaultLibrary(each.getSourceFile()));
  const uses = [];
  for (const file of fileNames.filter((name) => !/src\/(node|cli)\//.test(name))) {
    const note = (owner, member) => uses.push({ file: relative('.', file), owner, member });
    const noteMember = (object, name) => {
      const type = checker.getNonNullableType(checker.getTypeAtLocation(object));
      for (const part of type.isUnion() ? type.types : [type]) {
        const member = checker.getPropertyOfType(checker.getApparentType(part), name);
        if (!isBuiltIn(member)) continue;
        // The type's own name finds what a mixin declares, and the declaration's what is inherited.
        const { parent } = member.declarations[0];
        for (const owner of [part.symbol?.name, (parent.name ?? parent.parent?.name)?.text])
          note(owner?.replace(/^Readonly|Constructor$/, ''), name);
      }
    };
    const visit = (node) => {
      if (ts.isTypeNode(node) || ts.isImportDeclaration(node)) return;
      if (ts.isPropertyAccessExpression(node)) {
        noteMember(node.expression, node.name.text);
        return visit(node.expression);
      }
      if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent))
        noteMember(node.parent, (node.propertyName ?? node.name).getText());
      if (ts.isIdentifier(node) && lacking(node.text).length && isBuiltIn(checker.getSymbolAtLocation(node)))
        note(node.text);
      if (ts.isRegularExpressionLiteral(node) && isNewPattern(node.text)) note('RegExp', 'lookbehind');
      ts.forEachChild(node, visit);
    };
    visit(program.getSourceFile(file));
  }
  return uses;
}

const isNewPattern = (pattern) => /\(\?<[=!]|\/\w*v\w*$/.test(pattern);

const NEW_CALLS =
  /\.(toReversed|toSorted|toSpliced|withResolvers|groupBy|fromAsync|canParse|throwIfAborted|isWellFormed)\(|AbortSignal\.(any|timeout)\(/g;

/** What a browser gets of each dependency. */
const BUNDLES = [
  '@mediabunny/aac-encoder/dist/bundles/mediabunny-aac-encoder.mjs',
  'bezier-easing/src/index.js',
  'eventemitter3/index.js',
  'fflate/esm/browser.js',
  'gl-matrix/gl-matrix.js',
  'json5/dist/index.mjs',
  'mediabunny/dist/bundles/mediabunny.mjs',
];

describe('Safari 15.4, Chrome 98 and Firefox 115', () => {
  it('have all that the source uses without asking', () => {
    const tooNew = platformUses()
      .filter(({ owner, member }) => member === 'lookbehind' || lacking(owner, member).length)
      .map(({ file, owner, member }) => ({ file, name: member ? `${owner}.${member}` : owner }));
    expect(tooNew.map(({ name }) => name)).toContain('OffscreenCanvas');
    const unasked = tooNew.filter(({ name }) => !OPTIONAL.test(name));
    expect([...new Set(unasked.map(({ file, name }) => `${name} in ${file}`))]).toEqual([]);
  });

  it('compress and inflate with no compression streams', async () => {
    without('CompressionStream', 'DecompressionStream');
    const through = async (bytes, coder) =>
      Buffer.from(await new Response(new Blob([bytes]).stream().pipeThrough(await coder())).arrayBuffer());
    const text = readFileSync('package-lock.json');
    expect((await through(deflateSync(text), inflater)).equals(text)).toBe(true);
    expect(inflateSync(await through(text, deflater)).equals(text)).toBe(true);
    await expect(through(deflateSync(text).subarray(0, 999), inflater)).rejects.toThrow();
  });

  it('are asked about every dependency', () => {
    const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
    const isListed = (name) => BUNDLES.some((bundle) => bundle.startsWith(`${name}/`));
    expect(Object.keys(dependencies).filter((name) => !isListed(name))).toEqual([]);
  });

  it.each(BUNDLES)('can run %s', (bundle) => {
    const code = readFileSync(`node_modules/${bundle}`, 'utf8');
    const tokens = [];
    parse(code, { ecmaVersion: 2022, sourceType: 'module', onToken: tokens });
    const isTooNew = ({ type, value, start, end }, index) =>
      type === tokTypes.regexp
        ? isNewPattern(code.slice(start, end))
        : value === 'static' && tokens[index + 1].type === tokTypes.braceL;
    expect(tokens.filter(isTooNew).map(({ start }) => code.slice(start, start + 60))).toEqual([]);
    expect(code.match(NEW_CALLS)).toBeNull();
  });
});
