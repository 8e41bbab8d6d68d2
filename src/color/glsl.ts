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
  vec3 s = sqrt(max(light, 0.0031308)), t = sqrt(s);
  vec3 bend = s * (0.38116800 + t * 1.25122860) / (0.11849834 + s + t * 1.51567460);
  return min(0.43530016 * s - 0.055 + bend, light * 12.92);
}`;

/** Declares `bytesToLinear`: `srgbToLinear` at half the cost, for levels from 0 to 1. It is right to a tenth of a byte's step. */
export const BYTE_CURVE = `vec3 bytesToLinear(vec3 level) {
  vec3 x = max(level, 0.04045), square = x * x;
  vec3 line = level * (1.0 / 12.92) + 0.0009913 - x * 0.0474225;
  return line + square * (0.5495524 + x * 0.5489845 - square * 0.1303346);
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
