import { defineFilter } from '../../core/index.js';

/** Lays input 1, stretched to fit, over input 0. */
export const normalBlend = defineFilter({
  name: 'normalBlend',
  inputs: { base: {}, top: {} },
  alpha: 'premultiplied',
  opaque: (_, [base, top]) => base.content === 'opaque' || top.content === 'opaque',
  glsl: 'return top + base * (1.0 - top.a);',
});
