import { defineFilter } from '../../core/index.js';

/** Scales each channel about mid-grey. */
export const contrast = defineFilter({
  name: 'contrast',
  params: {
    /** 1 changes nothing, and 0 is flat grey. */
    contrast: { type: 'number', default: 1, range: [0, 4] },
  },
  uniforms: ({ contrast }) => ({ contrast, offset: (1 - contrast) / 2 }),
  glsl: 'return image.rgb * contrast + offset;',
});
