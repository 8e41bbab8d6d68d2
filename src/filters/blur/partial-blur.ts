import { draw } from '../../core/recipe/draw.js';
import type { Recipe, Uniforms } from '../../core/recipe/recipe.js';

// GLSL's smoothstep is undefined for edges that meet or cross, and a slider can make them do either.
const EASE = `float easeOver(float start, float span, float x) {
  return smoothstep(0.0, 1.0, (x - start) / max(span, 1e-6));
}`;

/** Mixes an image with its blur. `share` is GLSL for how much of the blur shows, and may call `easeOver`. */
export function partialBlur(
  name: string,
  image: Recipe,
  blurred: Recipe,
  uniforms: Uniforms,
  share: string,
): Recipe {
  return draw({
    name,
    inputs: { image, blurred },
    alpha: 'premultiplied',
    opaque: image.content === 'opaque',
    uniforms,
    helpers: [EASE],
    glsl: `return mix(image, blurred, min(${share}, 1.0));`,
  });
}
