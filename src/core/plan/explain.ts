import type { Size } from '../geometry.js';
import type { GraphNode } from '../graph/node.js';
import type { Recipe } from '../recipe/recipe.js';
import { postOrder } from '../traverse.js';
import { stagesOf, type CutReason, type Pass, type Plan } from './plan.js';

/** One pass of an {@link Explanation}. */
export interface PassExplanation {
  /** The stages fused into the pass, in the order in which they apply. */
  readonly stages: readonly string[];
  /** The nodes that those stages belong to, inputs first. A node of several steps is in several passes. */
  readonly nodes: readonly GraphNode[];
  readonly size: Size;
  readonly draws: number;
  readonly target: 'canvas' | 'framebuffer';
  /** Why the pass ends where it does. */
  readonly reason: CutReason;
}

/** What {@link Context.explain} gives. */
export interface Explanation {
  /** In the order in which they run. */
  readonly passes: readonly PassExplanation[];
}

/** The passes of `plan` that hold one of `recipes` or feed those that do. */
export function passesFor(plan: Plan, recipes: readonly Recipe[]): Pass[] {
  const holdsOne = ({ recipe, composite, draws }: Pass): boolean =>
    recipes.includes(composite ?? recipe) ||
    draws.some(({ root, taps }) =>
      [
        recipe,
        ...stagesOf(root),
        ...taps.map((tap) => tap.read.recipe).filter((read) => read.kind === 'stored'),
      ].some((part) => recipes.includes(part)),
    );
  const holders = [...plan.passes.values()].filter(holdsOne).reverse();
  const inputsOf = (pass: Pass): (Pass | undefined)[] => pass.reads.map((recipe) => plan.passes.get(recipe));
  return postOrder(holders, inputsOf).filter((pass) => pass.recipe.kind !== 'stored');
}

/** `parts` has the recipes that each node contributes. */
export function explainPass(
  { recipe, composite, draws, reason }: Pass,
  onCanvas: boolean,
  parts: readonly (readonly [GraphNode, readonly Recipe[]])[],
): PassExplanation {
  // A source that is read twice is still one stage.
  const stages = [...new Set(draws.flatMap((draw) => stagesOf(draw.root)))];
  const drawn = new Set([recipe, composite, ...stages]);
  return {
    stages: stages.map((stage) => stage.name),
    nodes: parts.filter(([, own]) => own.some((part) => drawn.has(part))).map(([node]) => node),
    size: recipe.size,
    draws: draws.length,
    target: onCanvas ? 'canvas' : 'framebuffer',
    reason,
  };
}
