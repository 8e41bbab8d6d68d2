// Shortens the engine's internal property names in `dist`, which no user's minifier can know to be safe.
import ts from 'typescript';
import { internalNames } from './internal-names.mjs';

const LETTERS = 'etsrinaochulpdfmgvwbxyTESRIAOCNLPDFMkjqzBGHJKQUVWXYZ';

/** The `$` keeps them apart from what users put on our objects. */
function shortName(index) {
  const rest = Math.floor(index / LETTERS.length);
  return `$${LETTERS[index % LETTERS.length]}${rest ? LETTERS[rest - 1] : ''}`;
}

function renamer(short, context) {
  const { factory } = context;
  const shortOf = (name) => name && ts.isIdentifier(name) && short.get(name.text);
  return function visit(node) {
    if (ts.isShorthandPropertyAssignment(node) && shortOf(node.name))
      return factory.createPropertyAssignment(shortOf(node.name), node.name);
    if (ts.isObjectBindingPattern(node)) {
      const elements = node.elements.map((element) => {
        const { dotDotDotToken, propertyName, name, initializer } = visit(element);
        const key = (!dotDotDotToken && shortOf(propertyName ?? name)) || propertyName;
        return factory.createBindingElement(dotDotDotToken, key, name, initializer);
      });
      return factory.createObjectBindingPattern(elements);
    }
    const isProperty =
      ts.isPropertyAccessExpression(node) || ts.isClassElement(node) || ts.isObjectLiteralElement(node);
    const renamed = isProperty && shortOf(node.name);
    const visitChild = (child) =>
      renamed && child === node.name ? factory.createIdentifier(renamed) : visit(child);
    return ts.visitEachChild(node, visitChild, context);
  };
}

/** The `transformers` option of the TypeScript plugin. */
export function mangling(entries) {
  const factory = (program) => {
    const short = new Map(internalNames(program, entries).map((name, index) => [name, shortName(index)]));
    return (context) => renamer(short, context);
  };
  return { after: [{ type: 'program', factory }] };
}
