import { inputsOf, type Recipe, type Stage } from '../../core/index.js';
import { postOrder } from '../../base/traverse.js';

/** A copy of `root` with `replacement` in place of `replaced`. What does not depend on that is shared. */
export function substitute(root: Recipe, replaced: Recipe, replacement: Recipe): Recipe {
  const copies = new Map<Recipe, Recipe>();
  const copyOf = (recipe: Recipe): Recipe => copies.get(recipe)!;
  for (const recipe of postOrder([root], inputsOf)) {
    const untouched = inputsOf(recipe).every((input) => copyOf(input) === input);
    copies.set(recipe, recipe === replaced ? replacement : untouched ? recipe : withInputs(recipe, copyOf));
  }
  return copyOf(root);
}

function withInputs(recipe: Recipe, copyOf: (input: Recipe) => Recipe): Recipe {
  if (recipe.kind === 'stage')
    return { ...recipe, reads: recipe.reads.map((read) => ({ ...read, recipe: copyOf(read.recipe) })) };
  if (recipe.kind === 'stored') return recipe;
  return {
    ...recipe,
    layers: recipe.layers.map((layer) => ({ ...layer, stage: copyOf(layer.stage) as Stage })),
  };
}
