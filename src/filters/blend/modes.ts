import * as formulas from './formulas.js';
import { glslOf, type BlendGlsl } from './frame.js';

const FORMULAS = {
  normal: formulas.NORMAL,
  multiply: formulas.MULTIPLY,
  screen: formulas.SCREEN,
  overlay: formulas.OVERLAY,
  darken: formulas.DARKEN,
  lighten: formulas.LIGHTEN,
  'color-dodge': formulas.COLOR_DODGE,
  'color-burn': formulas.COLOR_BURN,
  'hard-light': formulas.HARD_LIGHT,
  'soft-light': formulas.SOFT_LIGHT,
  difference: formulas.DIFFERENCE,
  exclusion: formulas.EXCLUSION,
  hue: formulas.HUE,
  saturation: formulas.SATURATION,
  color: formulas.COLOR,
  luminosity: formulas.LUMINOSITY,
  add: formulas.ADD,
  subtract: formulas.SUBTRACT,
};

/** CSS's sixteen blend modes, and two more. */
export type BlendMode = keyof typeof FORMULAS;

/** For choosing a mode by name. A filter of one mode imports its formula instead, and bundles no other. */
export function blendGlsl(mode: BlendMode): BlendGlsl {
  return glslOf(FORMULAS[mode]);
}

export function isBlendMode(name: string): name is BlendMode {
  return Object.hasOwn(FORMULAS, name);
}
