import { sameNumbers } from '../../base/geometry.js';
import { postOrder } from '../../base/traverse.js';
import type { AnyRecipe, Composite, Layer, Read, Recipe, Stage, Uniforms } from './recipe.js';
import { inputsOf } from './recipe.js';
import { sameLayout, sameValues } from './uniform.js';
import { latest, patches, versionOf } from './version.js';

/** The recipes that one node contributes: those under `roots`, down to its `inputs`. */
export function ownRecipes(roots: readonly Recipe[], inputs: readonly (Recipe | undefined)[]): Recipe[] {
  const foreign = new Set(inputs);
  const own = (recipe: Recipe): boolean => !foreign.has(recipe);
  return postOrder(roots.filter(own), (recipe) => inputsOf(recipe).filter(own));
}

/**
 * If `fresh` differs from `planned` in nothing but uniforms, reach and where layers lie, makes those the `latest` and
 * returns true. This is why a slider needs no new plan.
 */
export function patchUniforms(
  planned: readonly Recipe[],
  fresh: readonly Recipe[],
  inputs: readonly (Recipe | undefined)[],
): boolean {
  const foreign = new Set(inputs);
  const twins = new Map<AnyRecipe, AnyRecipe>();
  const matches = (a: AnyRecipe, b: AnyRecipe): boolean => {
    if (a === b || foreign.has(a) || foreign.has(b)) return a === b;
    if (twins.has(a)) return twins.get(a) === b;
    twins.set(a, b);
    return sameShape(a, b) && pairwise(inputsOf(a), inputsOf(b), matches);
  };
  if (!pairwise(planned as AnyRecipe[], fresh as AnyRecipe[], matches)) return false;
  for (const [old, twin] of twins) {
    if (old.kind === 'stage') patchStage(old, twin as Stage);
    else (twin as Composite).layers.forEach((layer, at) => patchLayer((old as Composite).layers[at]!, layer));
  }
  return true;
}

export function patchValues(old: Stage, uniforms: Uniforms): void {
  let patch = patches.get(old) as { uniforms: Uniforms } | undefined;
  if (!patch) patches.set(old, (patch = { ...old }));
  if (!sameValues(patch.uniforms, uniforms)) versionOf(old).touch();
  patch.uniforms = uniforms;
}

function patchStage(old: Stage, { uniforms, reads }: Stage): void {
  patchValues(old, uniforms);
  old.reads.forEach((read, index) => read.reach !== undefined && patches.set(read, reads[index]!));
}

function patchLayer(old: Layer, twin: Layer): void {
  if (!sameNumbers(latest(old).at, twin.at)) versionOf(old.stage).touch();
  patches.set(old, twin);
}

export function pairwise<T>(a: readonly T[], b: readonly T[], same: (a: T, b: T) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => same(item, b[index]!));
}

const sameData = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

function sameShape(a: AnyRecipe, b: AnyRecipe): boolean {
  if (a.content !== b.content || !sameNumbers(a.size, b.size) || !sameNumbers(a.fullSize, b.fullSize))
    return false;
  if (a.kind === 'stage' && b.kind === 'stage') return sameStage(a, b);
  return a.kind === 'composite' && b.kind === 'composite' && sameComposite(a, b);
}

function sameStage(a: Stage, b: Stage): boolean {
  return (
    a.glsl === b.glsl &&
    a.alpha === b.alpha &&
    a.rescaling === b.rescaling &&
    a.format === b.format &&
    sameData(a.geometry, b.geometry) &&
    pairwise(a.helpers, b.helpers, Object.is) &&
    pairwise(a.reads, b.reads, sameRead) &&
    sameLayout(a.uniforms, b.uniforms)
  );
}

function sameRead(a: Read, b: Read): boolean {
  return (
    a.name === b.name &&
    a.edge === b.edge &&
    (a.reach === undefined) === (b.reach === undefined) &&
    sameData(a.sampling, b.sampling) &&
    sameNumbers(a.map, b.map)
  );
}

function sameComposite(a: Composite, b: Composite): boolean {
  return (
    a.format === b.format &&
    sameNumbers(a.background, b.background) &&
    pairwise(a.layers, b.layers, (x, y) => x.depth === y.depth && sameData(x.blend, y.blend))
  );
}
