import { defineFilter } from '../../core/index.js';

/** Cross-fades from input 0 to input 1, alpha included. */
export const dissolveBlend = defineFilter({
  name: 'dissolveBlend',
  params: {
    /** 0 is input 0, and 1 is input 1. */
    mix: { type: 'number', default: 0.5, range: [0, 1], limits: [0, 1] },
  },
  inputs: { base: {}, top: {} },
  alpha: 'premultiplied',
  opaque: (_, [base, top]) => base.content === 'opaque' && top.content === 'opaque',
  uniforms: ({ mix }) => ({ share: mix }),
  glsl: 'return mix(base, top, share);',
});
