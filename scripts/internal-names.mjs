// Finds the property names that the build may shorten. One use that could be seen from outside rules a name out.
import { relative, sep } from 'node:path';
import ts from 'typescript';

/** What every page ships. Interfaces elsewhere may describe files, messages or other people's objects. */
const ENGINE = /^src\/(base|core|readback|redraw|sinks\/display)\//;

const pathOf = (node) => relative('.', node.getSourceFile().fileName).replaceAll(sep, '/');
const isOurs = (node) => pathOf(node).startsWith('src/');

function isHidden(member) {
  const isPrivate = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private;
  return isPrivate || ts.getJSDocTags(member).some(({ tagName }) => tagName.text === 'internal');
}

function isMember(node) {
  return (
    ts.isClassElement(node) || ts.isTypeElement(node) || ts.isParameterPropertyDeclaration(node, node.parent)
  );
}

/** The names of all members of the types that the entry points lead to. */
function publicNames(program, entries) {
  const checker = program.getTypeChecker();
  const names = new Set();
  const declarations = new Set();
  function reach(symbol) {
    const target = symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const declaration of target?.declarations ?? [])
      if (isOurs(declaration)) declarations.add(declaration);
  }
  function visit(node) {
    if (ts.isHeritageClause(node) && node.token === ts.SyntaxKind.ImplementsKeyword) return;
    if (ts.isBlock(node) || (isMember(node) && !ts.isConstructorDeclaration(node) && isHidden(node))) return;
    if (ts.isConstructorDeclaration(node) && isHidden(node))
      return node.parameters.filter(isMember).forEach(visit);
    if (isMember(node) && node.name) names.add(node.name.getText());
    if (ts.isTypeReferenceNode(node)) reach(checker.getSymbolAtLocation(node.typeName));
    if (ts.isTypeQueryNode(node)) reach(checker.getSymbolAtLocation(node.exprName));
    if (ts.isExpressionWithTypeArguments(node)) reach(checker.getSymbolAtLocation(node.expression));
    ts.forEachChild(node, visit);
  }
  for (const entry of entries)
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))).forEach(reach);
  declarations.forEach(visit);
  return names;
}

function isInternal(declaration) {
  if (!isOurs(declaration)) return false;
  // Judged where it is written, by the type that it is written for.
  if (ts.isObjectLiteralExpression(declaration.parent)) return true;
  if (ts.isClassElement(declaration) || ts.isParameter(declaration)) return true;
  return ENGINE.test(pathOf(declaration)) && !!ts.findAncestor(declaration, ts.isInterfaceDeclaration);
}

/** The name that a node uses as a property, and the type on which it is looked up. */
function useOf(node, checker) {
  if (ts.isPropertyAccessExpression(node)) return [node.name, checker.getTypeAtLocation(node.expression)];
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken)
    return [node.propertyName ?? node.name, checker.getTypeAtLocation(node.parent)];
  if (node.name && ts.isObjectLiteralExpression(node.parent))
    return [node.name, checker.getContextualType(node.parent)];
}

function declarationsOf(name, type, checker) {
  const apparent = type && checker.getApparentType(type.getNonNullableType());
  const options = apparent?.isUnion() ? apparent.types : [apparent];
  return options.flatMap((option) => option?.getProperty(name)?.declarations ?? []);
}

/** From the most used to the least. */
export function internalNames(program, entries) {
  const checker = program.getTypeChecker();
  const reserved = publicNames(program, entries);
  const declared = new Set();
  const uses = new Map();
  function visit(node) {
    if (ts.isTypeNode(node) && !ts.isTypeLiteralNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
    // It may be looked up by that string.
    if (ts.isStringLiteralLike(node)) reserved.add(node.text);
    if (isMember(node) && node.name && ENGINE.test(pathOf(node)) && isInternal(node))
      declared.add(node.name.text);
    const [name, type] = useOf(node, checker) ?? [];
    if (name && ts.isIdentifier(name)) {
      const declarations = declarationsOf(name.text, type, checker);
      // A key with no declared property behind it may be data, such as a uniform's name.
      const isKey = ts.isObjectLiteralExpression(node.parent);
      const isTyped = declarations.some((each) => !isKey || isMember(each));
      if (!isTyped || !declarations.every(isInternal)) reserved.add(name.text);
      uses.set(name.text, (uses.get(name.text) ?? 0) + 1);
    }
    ts.forEachChild(node, visit);
  }
  program.getSourceFiles().filter(isOurs).forEach(visit);
  return [...uses.keys()]
    .filter((name) => declared.has(name) && !reserved.has(name))
    .sort((a, b) => uses.get(b) - uses.get(a));
}
