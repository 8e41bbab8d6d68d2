import type { Context } from '../context.js';
import { FramepipeError } from '../errors.js';
import { nextTask } from '../gpu/readback.js';
import type { GraphNode } from '../graph/node.js';
import { checkNode, rootsOf, type Vertex } from '../graph/vertex.js';
import { explainPass, passesFor, type Explanation } from '../plan/explain.js';
import type { Pass, Plan } from '../plan/plan.js';
import type { Recipe } from '../recipe/recipe.js';
import { propagateStamps, Run } from '../render/run.js';
import { planStill } from '../still/plan-still.js';
import { postOrder } from '../traverse.js';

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
  const { plan, root } = planStill(context, description.image, {});
  return { plan, passes: passesFor(plan, [root]) };
}

export function explain(context: Context, node: GraphNode): Explanation {
  const { passes } = passesOf(context, node);
  const onCanvas = new Set(context.renderer.views.map((view) => view.recipe));
  const below = postOrder<Vertex>([node], ({ readers }) => readers);
  const parts = postOrder(below, ({ inputs }) => inputs).map(
    (each) => [each as GraphNode, partsOf(each)] as const,
  );
  return { passes: passes.map((pass) => explainPass(pass, onCanvas.has(pass.recipe), parts)) };
}

/** A node that only hands a picture on is wherever that picture is made. */
function partsOf(node: Vertex): Recipe[] {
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
  try {
    for (const program of programs) gpu.device.link(program);
  } finally {
    gpu.device.yield();
  }
  // Drawing once fills the framebuffer cache, and makes the drivers that compile at the first draw do so.
  if (isLive) return context.render();
  propagateStamps(plan);
  const root = passes.at(-1)!.recipe;
  Run.once(gpu, plan, root, undefined, () => {});
}
