import { sameNumbers, wholeRect } from '../../../base/geometry.js';
import {
  inputsOf,
  type AnyRecipe,
  type Composite,
  type Layer,
  type Read,
  type Recipe,
  type Stage,
} from '../../recipe/recipe.js';
import { postOrder } from '../../../base/traverse.js';
import { versionOf } from '../../recipe/version.js';
import { Budget } from './budget.js';
import type { CutReason, Draw, Inlined, Pass, Plan, PlanOptions, Tap } from './plan.js';
import {
  limitOf,
  readsExactly,
  survivesRescaling,
  transformThrough,
  NO_TRANSFORM,
  type UvTransform,
} from './uv-transform.js';

/** A static branch that costs more than this, in point-wise stages, is drawn once instead of with each live frame. */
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
  const recipes = postOrder(roots as AnyRecipe[], inputsOf);
  const survey = surveyOf(recipes);
  for (const root of roots) survey.get(root)!.reason = 'output';

  // Readers come first, so every cut above a pass is known by the time its turn comes.
  const passes = new Map<Recipe, Pass>();
  for (const recipe of [...recipes].reverse()) {
    const facts = survey.get(recipe)!;
    if (!facts.reason) continue;
    const composite = recipe.kind === 'composite' ? (copiedBy(recipe, survey, options) ?? recipe) : undefined;
    const layers =
      recipe.kind === 'stage' ? [{ stage: recipe, at: wholeRect(recipe.size) }] : (composite?.layers ?? []);
    const draws = layers.map((layer) => planDraw(layer, facts, survey, options));
    const reads = draws.flatMap(({ taps }) => taps.map((tap) => tap.read.recipe));
    passes.set(recipe, { recipe, reason: facts.reason, keep: facts.keep, draws, reads, composite });
  }
  const links = recipes.flatMap((recipe) =>
    inputsOf(recipe).map((input) => ({ above: versionOf(input), below: versionOf(recipe) })),
  );
  return { options, recipes, links, passes };
}

function surveyOf(recipes: Plan['recipes']): Survey {
  const survey = new Map<Recipe, Facts>();
  const bits = new Map<object, bigint>();
  for (const recipe of recipes) {
    const facts: Facts = { readers: 0, origins: 0n, cost: costOf(recipe), keep: false };
    const origin = recipe.kind === 'stored' && recipe.provider.origin;
    if (origin) bits.set(origin, (facts.origins = bits.get(origin) ?? 1n << BigInt(bits.size)));
    for (const input of inputsOf(recipe)) {
      const above = survey.get(input)!;
      above.readers++;
      facts.origins |= above.origins;
      facts.cost += above.cost;
    }
    survey.set(recipe, facts);
  }
  return survey;
}

function costOf(recipe: AnyRecipe): number {
  if (recipe.kind !== 'stage' || recipe.glsl === undefined) return 0;
  return recipe.reads.some((read) => read.reach !== undefined) ? CHEAP + 1 : 1;
}

/** The composite that `outer` does nothing but copy, if its layers can as well be drawn straight onto a canvas. */
function copiedBy(outer: Composite, survey: Survey, { fuse, float }: PlanOptions): Composite | undefined {
  // With no background, its one layer covers it.
  const stage = outer.layers.length === 1 && !outer.background ? outer.layers[0]!.stage : undefined;
  if (!stage || stage.glsl !== undefined || outer.format || !fuse || float) return;
  const { recipe: inner, map } = stage.reads[0]!;
  if (inner.kind !== 'composite' || inner.format || map || !sameNumbers(inner.size, outer.size)) return;
  const { readers, reason } = survey.get(inner)!;
  // A canvas may have no depth and no alpha, and cannot always be read.
  const suits = ({ stage, depth, blend }: Layer): boolean =>
    !depth && !stage.backdrop && typeof blend !== 'object';
  return readers === 1 && !reason && inner.layers.every(suits) ? inner : undefined;
}

/** Inlines all that it may under a layer's stage, and marks the rest to be stored. */
function planDraw(layer: Layer, pass: Facts, survey: Survey, options: PlanOptions): Draw {
  const top = layer.stage;
  const taps: Tap[] = [];
  const inlined = new Map<Stage, Inlined>();
  const budget = new Budget();
  budget.admit(top, true);

  function tap(read: Read, transform: UvTransform, reason: CutReason): Tap {
    const facts = survey.get(read.recipe)!;
    facts.reason ??= reason;
    facts.keep ||= facts.origins !== pass.origins || (!facts.origins && pass.reason === 'output');
    const exact = read.reach === undefined && readsExactly(top, transform.map, read.recipe);
    const sampling = { filter: exact ? 'nearest' : 'linear', wrap: 'clamp', ...read.sampling } as const;
    taps.push({ read, transform, sampling, limit: limitOf(transform, read.recipe.size) });
    return taps.at(-1)!;
  }

  function inline(stage: Stage, transform: UvTransform, onDisplay: boolean): Inlined {
    const inputs = stage.reads.map((read) => {
      const { recipe } = read;
      const inner = transformThrough(transform, read);
      if (recipe.kind !== 'stage') return tap(read, inner, 'own draws');
      const reason = reasonToStore(read, recipe, survey.get(recipe)!, pass, options);
      if (reason) return tap(read, inner, reason);
      // Only the display's own scaling is forgiven: a filter that stretches its input sees the exact result.
      const stillOnDisplay = onDisplay && (stage === top || readsExactly(stage, read.map, recipe));
      if (!survivesRescaling(top, inner, recipe, stillOnDisplay))
        return tap(read, inner, 'rescaled by its reader');
      // A source that two stages read at the same place is converted once.
      if (inlined.get(recipe)?.transform === inner) return inlined.get(recipe)!;
      if (!budget.admit(recipe, inner !== transform)) return tap(read, inner, 'shader budget');
      return inlined.set(recipe, inline(recipe, inner, stillOnDisplay)).get(recipe)!;
    });
    return { stage, transform, inputs };
  }

  return { root: inline(top, NO_TRANSFORM, !!top.presents), taps, layer };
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
