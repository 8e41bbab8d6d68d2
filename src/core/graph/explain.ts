import type { Context } from './context.js';
import { FramepipeError } from '../../base/errors.js';
import { nextTask } from '../../base/tasks.js';
import type { GraphNode } from './node.js';
import { checkNode, rootsOf, type BaseNode } from './base-node.js';
import type { Size } from '../../base/geometry.js';
import { stagesOf, type CutReason, type Pass, type Plan } from '../compile/plan/plan.js';
import type { Recipe } from '../recipe/recipe.js';
import { Run } from '../render/run.js';
import { captureStage } from '../recipe/draw.js';
import { postOrder } from '../../base/traverse.js';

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
function passesFor(plan: Plan, recipes: readonly Recipe[]): Pass[] {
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
function explainPass(
  { recipe, composite, draws, reason }: Pass,
  onCanvas: boolean,
  parts: readonly (readonly [GraphNode, readonly Recipe[]])[],
): PassExplanation {
  // A source that is read twice is still one stage.
  const stages = [...new Set(draws.flatMap((draw) => stagesOf(draw.root)))];
  const drawn = new Set<Recipe | undefined>([recipe, composite, ...stages]);
  return {
    stages: stages.map((stage) => stage.name),
    nodes: parts.filter(([, own]) => own.some((part) => drawn.has(part))).map(([node]) => node),
    size: recipe.size,
    draws: draws.length,
    target: onCanvas ? 'canvas' : 'framebuffer',
    reason,
  };
}

/** The passes that make `node` today, and the plan that they belong to. None if it has no frame. */
function passesOf(context: Context, node: GraphNode): { plan: Plan; passes: Pass[]; isLive?: true } {
  context.checkUsable();
  checkNode(node);
  if (node.context && node.context !== context) {
    throw new FramepipeError(
      'MIXED_CONTEXTS',
      `${node.name} belongs to another context. Ask node.context instead.`,
    );
  }
  context.renderer.update();
  const live = context.renderer.plan();
  const description = node.resolve();
  if (description.error) throw description.error;
  const passes = passesFor(live, rootsOf(description));
  if (passes.length || !description.image) return { plan: live, passes, isLive: true };
  const root = captureStage(description.image, {}, context.precision === 'float16');
  const plan = context.renderer.planFor([root]);
  return { plan, passes: passesFor(plan, [root]) };
}

export function explain(context: Context, node: GraphNode): Explanation {
  const { passes } = passesOf(context, node);
  const onCanvas = new Set(context.renderer.onCanvas.map((transform) => transform.recipe));
  const below = postOrder<BaseNode>([node], ({ readers }) => readers);
  const parts = postOrder(below, ({ inputs }) => inputs).map(
    (each) => [each as GraphNode, partsOf(each)] as const,
  );
  return { passes: passes.map((pass) => explainPass(pass, onCanvas.has(pass.recipe), parts)) };
}

/** A node that only hands a picture on is wherever that picture is made. */
function partsOf(node: BaseNode): Recipe[] {
  const own = node.ownRecipes();
  return own.length ? own : rootsOf(node.resolve());
}

export async function prepare(context: Context, node: GraphNode): Promise<void> {
  const { plan, passes, isLive } = passesOf(context, node);
  const { gpu } = context;
  gpu.device.checkAlive();
  const programs = passes.flatMap((pass) =>
    pass.draws.map((draw) => gpu.compile(draw, plan.options).program),
  );
  while (programs.some((program) => program.compiling)) {
    await nextTask();
    gpu.device.checkAlive();
  }
  gpu.device.use(() => programs.forEach((program) => gpu.device.link(program)));
  // Drawing once fills the framebuffer cache, and makes the drivers that compile at the first draw do so.
  if (isLive) return context.render();
  const root = passes.at(-1)!.recipe;
  Run.once(gpu, plan, root, () => {});
}
