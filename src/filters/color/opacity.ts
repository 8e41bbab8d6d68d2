import { defineFilter } from '../../core/index.js';

/** Fades the picture towards transparent. */
export const opacity = defineFilter({
  name: 'opacity',
  params: {
    /** Multiplies alpha. */
    opacity: { type: 'number', default: 1, range: [0, 1], limits: [0, 1] },
  },
  alpha: 'premultiplied',
  rescaling: 'always',
  glsl: 'return image * opacity;',
});
