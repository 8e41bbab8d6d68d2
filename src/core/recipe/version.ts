// All that changes about a recipe is kept here, beside it.
import type { Layer, Read, Recipe, Stage, Stored } from './recipe.js';

let clock = 0;

/** The next value of a counter that orders all changes. */
export function tick(): number {
  return ++clock;
}

/** When a recipe last changed. A result drawn at another `changedAt` is dirty. */
export class Version {
  /** The last change to the recipe or, once versions have been propagated, to anything above it. */
  changedAt = tick();
  /** The last change to the recipe itself. */
  touchedAt = this.changedAt;
  /** The last change by a source frame alone, with that frame's time in seconds. */
  frameAt = 0;
  time = 0;

  touch(): void {
    this.changedAt = this.touchedAt = tick();
  }

  inherit(input: Version): void {
    if (input.changedAt > this.changedAt) this.changedAt = input.changedAt;
    if (input.frameAt > this.frameAt) {
      this.frameAt = input.frameAt;
      this.time = input.time;
    }
  }

  markFrame(time: number): void {
    this.frameAt = this.changedAt = tick();
    this.time = time;
  }
}

const versions = new WeakMap<Recipe, Version>();

export function versionOf(recipe: Recipe): Version {
  let version = (recipe as Partial<Stored>).provider?.version ?? versions.get(recipe);
  if (!version) versions.set(recipe, (version = new Version()));
  return version;
}

/** For a planned part of a recipe, its counterpart in a newer description. `patchUniforms` fills it. */
export const patches = new WeakMap<object, object>();

/** Where to read a stage's uniforms, a read's reach or a layer's place, which change with no new plan. */
export function latest<T extends Stage | Read | Layer>(planned: T): T {
  return (patches.get(planned) as T | undefined) ?? planned;
}
