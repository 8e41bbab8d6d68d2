import type { Framebuffer } from '../gpu/framebuffer.js';
import type { Plan } from '../compile/plan/plan.js';
import type { Recipe } from '../recipe/recipe.js';

/** Results that stay between flushes, as one more reference each, so that unchanged work is not done again. */
export class KeptResults {
  private readonly kept = new Map<Recipe, Framebuffer>();
  private readonly drawnAt = new WeakMap<Recipe, number>();

  /** Whether the recipe was drawn before and has not changed since. */
  isUnchanged(recipe: Recipe): boolean {
    return this.drawnAt.get(recipe) === recipe.version.changedAt;
  }

  markDrawn(recipe: Recipe): void {
    this.drawnAt.set(recipe, recipe.version.changedAt);
  }

  /** Hands a kept result, with its reference, to the caller. */
  take(recipe: Recipe): Framebuffer | undefined {
    const framebuffer = this.kept.get(recipe);
    this.kept.delete(recipe);
    return framebuffer;
  }

  /** Takes over the caller's reference. */
  keep(recipe: Recipe, framebuffer: Framebuffer): void {
    this.kept.set(recipe, framebuffer);
  }

  dropStale(): void {
    this.drop((recipe) => !this.isUnchanged(recipe));
  }

  dropAllBut(plan: Plan): void {
    this.drop((recipe) => !plan.passes.has(recipe));
  }

  drop(unwanted: (recipe: Recipe) => boolean = () => true): void {
    for (const recipe of this.kept.keys()) if (unwanted(recipe)) this.take(recipe)!.release();
  }
}
