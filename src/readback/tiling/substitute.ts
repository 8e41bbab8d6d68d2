import { postOrder } from '../../base/traverse.js';
import { inputsOf, latest, type AnyRecipe, type Recipe, type Stage } from '../../core/index.js';

/** A copy of `root` with `replacement` in place of `replaced`. What does not depend on that is shared. */
export function substitute(root: Recipe, replaced: Recipe, replacement: AnyRecipe): Recipe {
  const copies = new Map<Recipe, AnyRecipe>();
  const copyOf = (recipe: Recipe): AnyRecipe => copies.get(recipe)!;
  for (const recipe of postOrder([root as AnyRecipe], inputsOf)) {
    const untouched = inputsOf(recipe).every((input) => copyOf(input) === input);
    copies.set(recipe, recipe === replaced ? replacement : untouched ? recipe : rebuilt(recipe, copyOf));
  }
  return copyOf(root);
}

/** A copy of one recipe, with its latest uniforms and places. */
export function rebuilt(recipe: AnyRecipe, inputFor = (input: AnyRecipe): AnyRecipe => input): AnyRecipe {
  if (recipe.kind === 'stored') return recipe;
  if (recipe.kind === 'stage')
    return {
      ...latest(recipe),
      reads: recipe.reads.map((read) => ({ ...latest(read), recipe: inputFor(read.recipe) })),
    };
  return {
    ...recipe,
    layers: recipe.layers.map((layer) => ({ ...latest(layer), stage: inputFor(layer.stage) as Stage })),
  };
}
