import { defineFilter } from '../../core/index.js';

/** Doubles the stored values for each stop. */
export const exposure = defineFilter({
  name: 'exposure',
  params: {
    /** 0 changes nothing. */
    exposure: { type: 'number', default: 0, range: [-4, 4], limits: [-64, 64], unit: 'stops' },
  },
  uniforms: ({ exposure }) => ({ gain: 2 ** exposure }),
  glsl: 'return image.rgb * gain;',
});
