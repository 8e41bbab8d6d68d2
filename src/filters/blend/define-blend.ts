import { defineFilter, type FilterFactory } from '../../core/index.js';
import { glslOf, type BlendFormula } from './frame.js';

/** The filter that blends input 1, stretched to fit, onto input 0 by `formula`. */
/* @__NO_SIDE_EFFECTS__ */
export function defineBlend(formula: BlendFormula): FilterFactory<Record<never, never>, never> {
  const { helpers, call } = glslOf(formula);
  return defineFilter({
    name: `${formula.name}Blend`,
    inputs: { base: {}, top: {} },
    alpha: 'premultiplied',
    opaque: (_, [base, top]) => base.content === 'opaque' || top.content === 'opaque',
    helpers,
    glsl: `return ${call}(base, top);`,
  });
}
