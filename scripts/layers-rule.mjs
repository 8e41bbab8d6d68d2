// The ESLint rule that keeps the imports of `src` straight. Type imports and dynamic ones count too.
import { readdirSync, readFileSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import ts from 'typescript';

/** A folder may import those on earlier rows, and none beside it. */
const LAYERS = [
  ['base'],
  ['media'],
  ['core'],
  ['color'],
  ['readback'],
  ['animation', 'redraw'],
  ['sources', 'filters', 'sinks', 'audio'],
  ['scene'],
  ['timeline'],
  ['preset', 'inspect', 'engines', 'processor'],
  ['player', 'vision', 'shaders', 'node'],
  ['cli'],
];
const CORE = ['gpu', 'recipe', 'compile', 'render', 'graph', 'filter'];
const IN_NODE_ALONE = ['node', 'cli'];

const rowOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));
const pathOf = (file) => relative('src', file).split(sep);
const resolve = (from, specifier) =>
  posix.join(...from.slice(0, -1), specifier.replace(/\.js(\?.*)?$/, '.ts')).split('/');

/** The two entries of one folder, each a file or a folder, that an import joins. */
function siblingsOf(from, to) {
  const depth = from.findIndex((name, index) => name !== to[index]);
  return [from, to].map((path) => path.slice(0, depth + 1).join('/'));
}

let graph;

/** For each file or folder, the entries beside it that it imports. */
function importGraph() {
  if (graph) return graph;
  graph = new Map();
  for (const file of readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'))) {
    const from = file.split(sep);
    for (const { fileName } of ts.preProcessFile(readFileSync(`src/${file}`, 'utf8')).importedFiles) {
      if (!fileName.startsWith('.')) continue;
      const [importer, imported] = siblingsOf(from, resolve(from, fileName));
      graph.set(importer, (graph.get(importer) ?? new Set()).add(imported));
    }
  }
  return graph;
}

function closesCircle(from, to) {
  const [importer, imported] = siblingsOf(from, to);
  if (importer.endsWith('.ts')) return false;
  const reached = new Set([imported]);
  for (const entry of reached)
    importGraph()
      .get(entry)
      ?.forEach((next) => reached.add(next));
  return reached.has(importer);
}

function faultOf(from, specifier) {
  const [layer] = from;
  if (specifier.startsWith('node:') && !IN_NODE_ALONE.includes(layer))
    return 'This must run in a browser too.';
  if (/^framepipe\b/.test(specifier)) return 'Import the module itself, not an entry point.';
  if (!specifier.startsWith('.')) return;
  const to = resolve(from, specifier);
  const [other] = to;
  if (other === '..') return;
  if (other === 'core' && layer !== 'core' && to[1] !== 'index.ts')
    return 'Reach the core through its index.';
  if (from.length === 1) return;
  if (rowOf(layer) < 0) return `Give ${layer} a row in scripts/layers-rule.mjs.`;
  if (other !== layer && !(to.length > 1 && rowOf(other) < rowOf(layer)))
    return `${layer} may not import ${other}.`;
  if (other === 'core' && from.length > 2 && layer === 'core' && CORE.indexOf(to[1]) > CORE.indexOf(from[1]))
    return `core/${from[1]} may not import core/${to[1]}.`;
  if (closesCircle(from, to)) return 'This import closes a circle between folders.';
}

export const layers = {
  create(context) {
    const check = ({ source }) => {
      const message = typeof source?.value === 'string' && faultOf(pathOf(context.filename), source.value);
      if (message) context.report({ node: source, message });
    };
    return {
      'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression, TSImportType':
        check,
    };
  },
};
