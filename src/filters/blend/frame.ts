/**
 * What a blend does where both layers cover, as a GLSL expression in one of two forms.
 * - `straight` is the W3C's B(a, b), on the straight colours `a` (base) and `b` (top).
 * - `overlap` is that times both alphas, on the premultiplied `base` and `top`. It needs no division, and
 *   carries colour above alpha through the formula itself.
 */
export type BlendFormula = { readonly name: string; readonly helpers?: readonly string[] } & (
  { readonly straight: string } | { readonly overlap: string }
);

export interface BlendGlsl {
  readonly helpers: string[];
  /** The name of a function `vec4 f(vec4 base, vec4 top)` on premultiplied colours. */
  readonly call: string;
}

const COMPOSITE = `vec4 blendComposite(vec4 base, vec4 top, vec3 overlap) {
  return vec4(base.rgb * (1.0 - top.a) + top.rgb * (1.0 - base.a) + overlap, top.a + base.a * (1.0 - top.a));
}`;

// Colour above alpha is light that covers nothing, so it is added rather than blended.
const STRAIGHTEN = `vec3 blendStraight(vec4 c) { return clamp(c.rgb / max(c.a, 1e-6), 0.0, 1.0); }
vec3 blendGlow(vec4 c) { return max(c.rgb - c.a, 0.0); }`;

/** Puts a formula into the W3C's general one: blended where both layers cover, and source-over elsewhere. */
/* @__NO_SIDE_EFFECTS__ */
export function glslOf(formula: BlendFormula): BlendGlsl {
  const call = `${formula.name}Layers`;
  const isStraight = 'straight' in formula;
  const body = isStraight
    ? `vec3 a = blendStraight(base), b = blendStraight(top);
  vec3 glow = blendGlow(base) * top.a + blendGlow(top) * base.a;
  return blendComposite(base, top, base.a * top.a * (${formula.straight}) + glow);`
    : `return blendComposite(base, top, ${formula.overlap});`;
  const helpers = [COMPOSITE, ...(isStraight ? [STRAIGHTEN] : []), ...(formula.helpers ?? [])];
  return { call, helpers: [...helpers, `vec4 ${call}(vec4 base, vec4 top) {\n  ${body}\n}`] };
}
