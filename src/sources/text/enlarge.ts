// Text that is shown larger than it is gets painted again, and all that lies between it and the viewer is drawn finer.
import { scaleSize, type Rect, type Size } from '../../base/geometry.js';
import { postOrder } from '../../base/traverse.js';
import {
  inputsOf,
  latest,
  scaleOf,
  versionOf,
  type AnyRecipe,
  type Composite,
  type Layer,
  type Read,
  type Recipe,
  type Stage,
} from '../../core/index.js';
import { enlarger } from '../../readback/letterbox.js';

/** Text that is shown only this much larger than it is, is not worth painting again. */
const SLACK = 1.02;

/** GLSL that would give another picture, and not only a finer one, with more pixels. */
const COUNTS_PIXELS = /\b(gl_FragCoord|dFdx|dFdy|fwidth)\b/;

export interface Painter {
  /** The same text with so many times the pixels along each side. */
  enlarged(factor: number): AnyRecipe;
  fits(size: Size): boolean;
}

const painters = /* @__PURE__ */ new WeakMap<Recipe, Painter>();
/** The same recipe for the same factor, so that a zoom needs a new plan only as it doubles. */
const copies = /* @__PURE__ */ new WeakMap<Recipe, Map<number, AnyRecipe>>();

export function paintedBy(image: Recipe, painter: Painter): void {
  painters.set(image, painter);
  enlarger.enlarge = enlarge;
}

/** By a power of two. A moving picture would cost four times as much at each frame, so it is left alone unless `always`. */
function enlarge(image: Recipe, shown: Size, always = false): Recipe {
  const wanted = Math.max(shown[0] / image.size[0], shown[1] / image.size[1]) / SLACK;
  if (wanted <= 1 || scaleOf(image) < 1) return image;
  const recipes = postOrder([image as AnyRecipe], inputsOf);
  if (!always && recipes.some((each) => each.kind === 'stored' && each.provider.origin)) return image;
  const finer = new Set<Recipe>();
  for (const each of recipes)
    if (painters.has(each) || (inputsOf(each).some((input) => finer.has(input)) && canBeFiner(each)))
      finer.add(each);
  if (!finer.has(image)) return image;

  const needed = postOrder([image as AnyRecipe], (each) =>
    inputsOf(each).filter((input) => finer.has(input)),
  );
  const painter = painters.get(needed[0]!)!;
  let factor = 1;
  while (factor < wanted && needed.every(({ size }) => painter.fits(scaleSize(size, 2 * factor))))
    factor *= 2;
  if (factor === 1) return image;
  const copyOf = (recipe: AnyRecipe): AnyRecipe =>
    (finer.has(recipe) && copies.get(recipe)?.get(factor)) || recipe;
  for (const each of needed) {
    const known = copies.get(each) ?? copies.set(each, new Map()).get(each)!;
    if (!known.has(factor))
      known.set(factor, painters.get(each)?.enlarged(factor) ?? copy(each, factor, copyOf));
  }
  return copyOf(image as AnyRecipe);
}

/** A filter that looks at its neighbours is defined on pixels, so it keeps its own. */
function canBeFiner(recipe: AnyRecipe): boolean {
  if (recipe.kind === 'stored' || recipe.content === 'data') return false;
  if (recipe.kind === 'composite') return recipe.layers.every(({ stage }) => canBeFiner(stage));
  const text = [recipe.glsl, ...recipe.helpers].join('\n');
  const suits = ({ name, reach }: Read): boolean => !Number.isFinite(reach) && !text.includes(`${name}Size`);
  const isSurface = (recipe.geometry?.primitive ?? 'triangles') === 'triangles';
  return isSurface && !COUNTS_PIXELS.test(text) && recipe.reads.every(suits);
}

/** It shares the recipe's version, and looks there for what changes with no new plan. */
function copy(recipe: AnyRecipe, factor: number, copyOf: (input: AnyRecipe) => AnyRecipe): AnyRecipe {
  const shared = { size: scaleSize(recipe.size, factor), provider: { version: versionOf(recipe) } };
  if (recipe.kind === 'stage') {
    const reads = recipe.reads.map((read) => ({
      ...read,
      recipe: copyOf(read.recipe),
      get reach() {
        return latest(read).reach;
      },
    }));
    return {
      ...recipe,
      ...shared,
      reads,
      get uniforms() {
        return latest(recipe).uniforms;
      },
    };
  }
  const layers = (recipe as Composite).layers.map((layer): Layer => {
    const { stage, blend, depth, skippable } = layer;
    return {
      stage: (copyOf(stage) === stage ? copy(stage, factor, copyOf) : copyOf(stage)) as Stage,
      blend,
      depth,
      skippable,
      get at(): Rect {
        const [x, y, width, height] = latest(layer).at;
        return [x * factor, y * factor, width * factor, height * factor];
      },
    };
  });
  return { ...(recipe as Composite), ...shared, layers };
}
