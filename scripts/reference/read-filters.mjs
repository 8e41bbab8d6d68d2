import ts from 'typescript';
import { readFamilies } from './families.mjs';

/** Each family with its filters. Values come from `factories`, which is the running module, and words from the comments. */
export function readFilters(program, factories) {
  const checker = program.getTypeChecker();
  const commentOn = (symbol) => ts.displayPartsToString(symbol.getDocumentationComment(checker));

  function describe(exported) {
    const { name } = exported;
    const { definition } = factories[name];
    const symbol = checker.getAliasedSymbol(exported);
    const [specs] = checker.getTypeArguments(checker.getTypeOfSymbol(symbol));
    return {
      name,
      description: commentOn(symbol),
      params: Object.entries(definition.params ?? {}).map(([name, spec]) => ({
        ...spec,
        name,
        description: commentOn(specs.getProperty(name)),
      })),
    };
  }

  return readFamilies().map((family) => {
    const index = checker.getSymbolAtLocation(program.getSourceFile(`src/filters/${family.folder}/index.ts`));
    const filters = checker.getExportsOfModule(index).filter(({ name }) => factories[name]?.definition);
    return { ...family, filters: filters.map(describe).sort((a, b) => a.name.localeCompare(b.name)) };
  });
}
