/**
 * Declares `srgbToLinear` and `linearToSrgb`, which go on as straight lines below 0. Each power is square roots times a
 * ratio of quadratics. That is right to 6 parts in 100,000 up to white, which is finer than a half float, and `pow`
 * would cost a software rasteriser two copies of the picture.
 */
export const SRGB_CURVE = `vec3 srgbToLinear(vec3 level) {
  vec3 curved = max(level, 0.04045), x = curved + 0.055, s = sqrt(x);
  vec3 ratio = 0.51434666 + (0.29371044 + s * 0.89689521) / (0.23235932 + s * (2.02893324 + s));
  return x * x * s * ratio + (level - curved) * (1.0 / 12.92);
}
vec3 linearToSrgb(vec3 light) {
  vec3 curved = max(light, 0.0031308), s = sqrt(curved), t = sqrt(s);
  vec3 ratio = 0.43530016 + (0.38116800 + t * 1.25122860) / (0.11849834 + t * (1.51567460 + t));
  return s * ratio - 0.055 + (light - curved) * 12.92;
}`;

/** Also declares `mirroredToLinear` and `mirroredToSrgb`, with which a colour out of gamut is only a little below 0. */
export const MIRRORED_CURVE = [
  SRGB_CURVE,
  `vec3 mirroredToLinear(vec3 level) { return sign(level) * srgbToLinear(abs(level)); }
vec3 mirroredToSrgb(vec3 light) { return sign(light) * linearToSrgb(abs(light)); }`,
];

/** A constant, which compiles to faster code than a uniform. */
export function literal(type: string, values: ArrayLike<number>): string {
  return `${type}(${Array.from(values, (value) => value.toFixed(7)).join(', ')})`;
}
