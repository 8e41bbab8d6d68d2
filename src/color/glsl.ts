/** Declares `srgbToLinear` and `linearToSrgb`. Both are mirrored below 0, so a colour out of gamut survives them. */
export const SRGB_CURVE = `vec3 srgbToLinear(vec3 c) {
  vec3 a = abs(c);
  return mix(c * (1.0 / 12.92), sign(c) * pow((a + 0.055) * (1.0 / 1.055), vec3(2.4)), greaterThan(a, vec3(0.04045)));
}
vec3 linearToSrgb(vec3 c) {
  vec3 a = abs(c);
  return mix(c * 12.92, sign(c) * (1.055 * pow(a, vec3(1.0 / 2.4)) - 0.055), greaterThan(a, vec3(0.0031308)));
}`;

/** A constant, which compiles to faster code than a uniform. */
export function literal(type: string, values: ArrayLike<number>): string {
  return `${type}(${Array.from(values, (value) => value.toFixed(7)).join(', ')})`;
}
