// Plain data, so that a bundle keeps only the formulas that it uses.
import type { BlendFormula } from './frame.js';

const HARD_LIGHT_OVERLAP = `vec3 hardLightOverlap(vec4 lit, vec4 light) {
  vec3 screened = lit.a * light.a - 2.0 * (lit.a - lit.rgb) * (light.a - light.rgb);
  return mix(2.0 * lit.rgb * light.rgb, screened, greaterThan(2.0 * light.rgb, vec3(light.a)));
}`;

const SOFT_LIGHT_CURVE = `vec3 softLightCurve(vec3 a, vec3 b) {
  vec3 lightest = mix(sqrt(a), ((16.0 * a - 12.0) * a + 4.0) * a, lessThanEqual(a, vec3(0.25)));
  return a + (2.0 * b - 1.0) * mix(a - a * a, lightest - a, greaterThan(b, vec3(0.5)));
}`;

// The two clips of the W3C's ClipColor cannot both apply to a colour that spans at most 1.
const SET_LUM = `float blendLum(vec3 c) { return dot(c, vec3(0.3, 0.59, 0.11)); }
vec3 blendSetLum(vec3 c, float lum) {
  vec3 chroma = c - blendLum(c);
  vec2 extent = vec2(-min(min(chroma.r, chroma.g), chroma.b), max(max(chroma.r, chroma.g), chroma.b));
  vec2 room = vec2(lum, 1.0 - lum) / max(extent, 1e-6);
  return lum + chroma * min(min(room.x, room.y), 1.0);
}`;

// Rounding leaves a grey a trace of some hue, which must not be scaled up.
const SET_SAT = `float blendSat(vec3 c) { return max(max(c.r, c.g), c.b) - min(min(c.r, c.g), c.b); }
vec3 blendSetSat(vec3 c, float sat) {
  float own = blendSat(c);
  return (c - min(min(c.r, c.g), c.b)) * (own > 1e-3 ? sat / own : 0.0);
}`;

export const NORMAL: BlendFormula = { name: 'normal', overlap: 'top.rgb * base.a' };

export const MULTIPLY: BlendFormula = { name: 'multiply', overlap: 'base.rgb * top.rgb' };

export const SCREEN: BlendFormula = {
  name: 'screen',
  overlap: 'base.rgb * top.a + top.rgb * (base.a - base.rgb)',
};

export const OVERLAY: BlendFormula = {
  name: 'overlay',
  helpers: [HARD_LIGHT_OVERLAP],
  overlap: 'hardLightOverlap(top, base)',
};

export const HARD_LIGHT: BlendFormula = {
  name: 'hardLight',
  helpers: [HARD_LIGHT_OVERLAP],
  overlap: 'hardLightOverlap(base, top)',
};

export const DARKEN: BlendFormula = { name: 'darken', overlap: 'min(base.rgb * top.a, top.rgb * base.a)' };

export const LIGHTEN: BlendFormula = { name: 'lighten', overlap: 'max(base.rgb * top.a, top.rgb * base.a)' };

export const DIFFERENCE: BlendFormula = {
  name: 'difference',
  overlap: 'abs(base.rgb * top.a - top.rgb * base.a)',
};

export const EXCLUSION: BlendFormula = {
  name: 'exclusion',
  overlap: 'base.rgb * top.a + top.rgb * (base.a - 2.0 * base.rgb)',
};

export const SUBTRACT: BlendFormula = {
  name: 'subtract',
  overlap: 'max(base.rgb * top.a - top.rgb * base.a, 0.0)',
};

export const LINEAR_BURN: BlendFormula = {
  name: 'linearBurn',
  overlap: 'max(base.rgb * top.a + (top.rgb - top.a) * base.a, 0.0)',
};

export const ADD: BlendFormula = { name: 'add', straight: 'min(a + b, 1.0)' };

export const DIVIDE: BlendFormula = { name: 'divide', straight: 'min(a / max(b, 1e-6), 1.0)' };

export const COLOR_DODGE: BlendFormula = { name: 'colorDodge', straight: 'min(a / max(1.0 - b, 1e-6), 1.0)' };

// White stays white under black, even where dividing by alpha left it a rounding error short of 1.
export const COLOR_BURN: BlendFormula = {
  name: 'colorBurn',
  straight: '1.0 - clamp((0.999999 - a) / max(b, 1e-6), 0.0, 1.0)',
};

export const SOFT_LIGHT: BlendFormula = {
  name: 'softLight',
  helpers: [SOFT_LIGHT_CURVE],
  straight: 'softLightCurve(a, b)',
};

export const HUE: BlendFormula = {
  name: 'hue',
  helpers: [SET_LUM, SET_SAT],
  straight: 'blendSetLum(blendSetSat(b, blendSat(a)), blendLum(a))',
};

export const SATURATION: BlendFormula = {
  name: 'saturation',
  helpers: [SET_LUM, SET_SAT],
  straight: 'blendSetLum(blendSetSat(a, blendSat(b)), blendLum(a))',
};

export const COLOR: BlendFormula = {
  name: 'color',
  helpers: [SET_LUM],
  straight: 'blendSetLum(b, blendLum(a))',
};

export const LUMINOSITY: BlendFormula = {
  name: 'luminosity',
  helpers: [SET_LUM],
  straight: 'blendSetLum(a, blendLum(b))',
};
