import type { FramepipeError } from '../base/errors.js';
import type { BaseNode } from '../core/index.js';

/** How a model has done so far. */
export interface ModelStats {
  readonly runs: number;
  /** The seconds that the latest run took, with the reading of its frame. */
  readonly runTime: number;
}

/** A node of `framepipe/vision`, known here by its shape so that a processor with no model ships none of that. */
export type ModelUser = BaseNode<{ error: [error: FramepipeError] }> & {
  readonly stats: ModelStats;
  preload(): Promise<void>;
};

export function usesModel(node: BaseNode): node is ModelUser {
  return 'preload' in node;
}
