import { defineFilter } from '../../core/index.js';

/** Lays input 1 over input 0 at the opacity `mix`, and keeps input 0's alpha. */
export const alphaBlend = defineFilter({
  name: 'alphaBlend',
  params: {
    /** The opacity of input 1. */
    mix: { type: 'number', default: 0.5, range: [0, 1], limits: [0, 1] },
  },
  inputs: { base: {}, top: {} },
  alpha: 'premultiplied',
  opaque: (_, [base]) => base.content === 'opaque',
  uniforms: ({ mix }) => ({ share: mix }),
  glsl: 'return base + (top * base.a - base * top.a) * share;',
});
