import type { Size } from './geometry.js';

/**
 * The R2 sequence, which spreads evenly with no pattern that catches the eye. It stays within 0.37 of a level each
 * way, so a colour that lies on a level, as nearly as a half float can, stays on it.
 */
const NOISE = 'vec4(vec3(fract(dot(floor(uv * pixels), vec2(0.7548777, 0.5698403))) - 0.5) * 0.0029, 0.0)';

interface Step {
  /** It must end by returning a `vec4`. Without it the input `image` is copied. */
  readonly glsl?: string;
  readonly uniforms?: object;
}

/** A step of `size`, dithered for the way from floats down to bytes. */
export function dithered(
  size: Size,
  { glsl = 'return image;', uniforms }: Step,
): { glsl: string; uniforms: { pixels: Size } } {
  return {
    glsl: glsl.replace(/return (.*);$/, `return ($1) + ${NOISE};`),
    uniforms: { ...uniforms, pixels: size },
  };
}
