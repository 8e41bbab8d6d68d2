import { wholeRect } from '../geometry.js';
import { inputsOf, type Layer, type Read, type Recipe, type Stage } from '../recipe/recipe.js';
import { postOrder } from '../traverse.js';
import { Budget } from './budget.js';
import type { CutReason, Draw, Inlined, Pass, Plan, PlanOptions, Tap } from './plan.js';
import { readsExactly, survivesRescaling } from './rescaling.js';
import { limitOf, viewThrough, WHOLE_VIEW, type View } from './view.js';

/** A still branch dearer than this, in point-wise stages, is drawn once instead of with each live frame. */
const CHEAP = 4;

/** What the planner learns about a recipe. */
interface Facts {
  readers: number;
  /** One bit for each moving source above it. */
  origins: bigint;
  /** The work of it and of everything above it. */
  cost: number;
  /** Set once it is known to need a pass of its own. */
  reason?: CutReason;
  keep: boolean;
}

type Survey = ReadonlyMap<Recipe, Facts>;

/** Decides which recipes share a draw and which get a framebuffer. Pure, and linear in the size of the graph. */
export function plan(roots: readonly Recipe[], options: PlanOptions): Plan {
  const recipes = postOrder(roots, inputsOf).map((recipe) => [recipe, inputsOf(recipe)] as const);
  const survey = surveyOf(recipes);
  for (const root of roots) survey.get(root)!.reason = 'output';

  // Readers come first, so every cut above a pass is known by the time its turn comes.
  const passes = new Map<Recipe, Pass>();
  for (const [recipe] of recipes.toReversed()) {
    const facts = survey.get(recipe)!;
    if (!facts.reason) continue;
    const draws = layersOf(recipe).map((layer) => planDraw(layer, facts, survey, options));
    passes.set(recipe, { recipe, reason: facts.reason, keep: facts.keep, draws });
  }
  return { options, recipes, passes };
}

function surveyOf(recipes: Plan['recipes']): Survey {
  const survey = new Map<Recipe, Facts>();
  const bits = new Map<object, bigint>();
  for (const [recipe, inputs] of recipes) {
    const facts: Facts = { readers: 0, origins: 0n, cost: costOf(recipe), keep: false };
    if (recipe.kind === 'stored' && recipe.origin) {
      facts.origins = bits.get(recipe.origin) ?? 1n << BigInt(bits.size);
      bits.set(recipe.origin, facts.origins);
    }
    for (const input of inputs) {
      const above = survey.get(input)!;
      above.readers++;
      facts.origins |= above.origins;
      facts.cost += above.cost;
    }
    survey.set(recipe, facts);
  }
  return survey;
}

function costOf(recipe: Recipe): number {
  if (recipe.kind !== 'stage' || recipe.glsl === undefined) return 0;
  return recipe.reads.some((read) => read.reach !== undefined) ? CHEAP + 1 : 1;
}

function layersOf(recipe: Recipe): readonly Layer[] {
  if (recipe.kind === 'stage') return [{ stage: recipe, at: wholeRect(recipe.size) }];
  return recipe.kind === 'composite' ? recipe.layers : [];
}

/** Inlines all that it may under a layer's stage, and marks the rest to be stored. */
function planDraw({ stage: top, at, blend }: Layer, pass: Facts, survey: Survey, options: PlanOptions): Draw {
  const taps: Tap[] = [];
  const budget = new Budget();
  budget.admit(top, true);

  function tap(read: Read, view: View, reason: CutReason): Tap {
    const facts = survey.get(read.recipe)!;
    facts.reason ??= reason;
    facts.keep ||= facts.origins !== pass.origins || (!facts.origins && pass.reason === 'output');
    const exact = read.reach === undefined && readsExactly(top, view.map, read.recipe);
    const sampling = { filter: exact ? 'nearest' : 'linear', wrap: 'clamp', ...read.sampling } as const;
    taps.push({ read, view, sampling, limit: limitOf(view, read.recipe.size) });
    return taps.at(-1)!;
  }

  function inline(stage: Stage, view: View, onDisplay: boolean): Inlined {
    const inputs = stage.reads.map((read) => {
      const { recipe } = read;
      const inner = viewThrough(view, read);
      if (recipe.kind !== 'stage') return tap(read, inner, 'own draws');
      const reason = reasonToStore(read, recipe, survey.get(recipe)!, pass, options);
      if (reason) return tap(read, inner, reason);
      // Only the display's own scaling is forgiven: a filter that stretches its input sees the exact result.
      const stillOnDisplay = onDisplay && (stage === top || readsExactly(stage, read.map, recipe));
      if (!survivesRescaling(top, inner, recipe, stillOnDisplay))
        return tap(read, inner, 'rescaled by its reader');
      if (!budget.admit(recipe, inner !== view)) return tap(read, inner, 'shader budget');
      return inline(recipe, inner, stillOnDisplay);
    });
    return { stage, view, inputs };
  }

  return { root: inline(top, WHOLE_VIEW, !!top.presents), taps, at, blend };
}

function reasonToStore(
  read: Read,
  stage: Stage,
  facts: Facts,
  pass: Facts,
  options: PlanOptions,
): CutReason | undefined {
  if (read.reach !== undefined || read.sampling) return 'sampled freely';
  if (stage.repeatable) return undefined;
  if (!options.fuse) return 'fusion is off';
  if (stage.format) return 'own format';
  if (facts.readers > 1 || facts.reason === 'output') return 'several readers';
  return pass.origins && !facts.origins && facts.cost > CHEAP ? 'still under live' : undefined;
}
