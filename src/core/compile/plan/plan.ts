import type { Rect } from '../../../base/geometry.js';
import type { Sampling } from '../../gpu/gl-state.js';
import type { AnyRecipe, Composite, Layer, Read, Recipe, Stage } from '../../recipe/recipe.js';
import type { Version } from '../../recipe/version.js';
import type { UvTransform } from './uv-transform.js';

export interface PlanOptions {
  readonly fuse: boolean;
  /** Colour is not clamped, and framebuffers are half floats. */
  readonly float: boolean;
  /** Passes draw only the part that is needed, as for a tile. */
  readonly partial?: boolean;
}

/** Why an image is stored instead of being inlined into its reader. */
export type CutReason =
  | 'output'
  | 'fusion is off'
  | 'several readers'
  | 'sampled freely'
  | 'own draws'
  | 'own format'
  | 'rescaled by its reader'
  | 'still under live'
  | 'shader budget';

/** A stage as it runs inside a draw. */
export interface Inlined {
  readonly stage: Stage;
  readonly transform: UvTransform;
  /** One for each of the stage's reads. */
  readonly inputs: readonly (Inlined | Tap)[];
}

/** A read of a real texture. */
export interface Tap {
  readonly read: Read;
  readonly transform: UvTransform;
  readonly sampling: Sampling;
  /** Where reads are confined to, in the image's 0…1 coordinates. */
  readonly limit?: Rect;
}

export interface Draw {
  readonly root: Inlined;
  /** In order of texture unit. */
  readonly taps: readonly Tap[];
  /** Its `latest` says where it lies now. */
  readonly layer: Layer;
}

/** The making of one image. A stored image has a pass with no draws. */
export interface Pass {
  readonly recipe: AnyRecipe;
  readonly reason: CutReason;
  readonly draws: readonly Draw[];
  /** The image under each tap of each draw. */
  readonly reads: readonly AnyRecipe[];
  /** Whose background and layers it draws: the recipe's own, or those of the composite that it only copies. */
  readonly composite?: Composite;
  /** Its readers are expected to change more often than it does, so its result is worth keeping. */
  readonly keep: boolean;
}

export interface Plan {
  readonly options: PlanOptions;
  /** Inputs first. */
  readonly recipes: readonly AnyRecipe[];
  /** The versions of each recipe and one of its inputs, in the same order. */
  readonly links: readonly { readonly above: Version; readonly below: Version }[];
  /** Readers first. */
  readonly passes: ReadonlyMap<Recipe, Pass>;
}

/** In the order in which they run. */
export function stagesOf({ stage, inputs }: Inlined, stages: Stage[] = []): Stage[] {
  for (const input of inputs) if ('stage' in input) stagesOf(input, stages);
  stages.push(stage);
  return stages;
}
