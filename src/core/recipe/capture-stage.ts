import { createStage, type DrawOptions } from './draw.js';
import type { Recipe, Stage } from './recipe.js';

// A glow has colour above its alpha. Straight alpha cannot say that, so alpha rises to meet it.
const UNPREMULTIPLY = `vec4 color = clamp(image, 0.0, 1.0);
float alpha = max(max(color.r, color.g), max(color.b, color.a));
return alpha < 0.5 / 255.0 ? vec4(0.0) : vec4(color.rgb / alpha, alpha);`;

/** The last stage of a capture, which `explain` and `prepare` must know too. By default it gives straight alpha. */
export function captureStage(image: Recipe, options?: Partial<DrawOptions>): Stage {
  const glsl = image.content === 'premultiplied' ? UNPREMULTIPLY : undefined;
  return createStage({
    name: 'capture',
    inputs: { image },
    format: 'rgba8',
    alpha: 'data',
    glsl,
    ...options,
  });
}
