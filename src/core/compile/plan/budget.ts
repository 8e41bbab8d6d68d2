import type { Stage } from '../../recipe/recipe.js';
import { numbersOf } from '../../recipe/uniform.js';

/** WebGL2 guarantees 15 varyings, 16 samplers and 224 uniform vectors. Every texture takes a varying. */
export const MAX_VARYINGS = 15;
const MAX_COORDINATES = 13;
const MAX_VECTORS = 216;
/** Compile time grows faster than a shader's length. */
const MAX_STAGES = 32;
const VECTORS_PER_READ = 6;

/** What one draw's shader has used so far. */
export class Budget {
  private coordinates = 1;
  private vectors = 0;
  private stages = 0;

  /** Books a stage in place of the texture that would have held it. Returns false, booking nothing, if it does not fit. */
  admit(stage: Stage, hasOwnView: boolean): boolean {
    const coordinates = this.coordinates + stage.reads.length - 1 + Number(hasOwnView);
    let vectors = this.vectors + VECTORS_PER_READ * stage.reads.length;
    for (const value of Object.values(stage.uniforms))
      vectors += Math.ceil((numbersOf(value)?.length ?? 1) / 4);
    const fits = coordinates <= MAX_COORDINATES && vectors <= MAX_VECTORS && this.stages < MAX_STAGES;
    // A draw's own stage has nowhere else to go.
    if (!fits && this.stages) return false;
    this.coordinates = coordinates;
    this.vectors = vectors;
    this.stages++;
    return true;
  }
}
