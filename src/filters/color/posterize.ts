import { defineFilter } from '../../core/index.js';

/** Rounds each channel to a few equal steps. */
export const posterize = defineFilter({
  name: 'posterize',
  params: {
    /** How many steps, which gives one more level than that. */
    colorLevels: { type: 'integer', default: 10, range: [1, 256], limits: [1, 65536] },
  },
  uniforms: ({ colorLevels }) => ({ steps: colorLevels, stepSize: 1 / colorLevels }),
  glsl: 'return floor(image.rgb * steps + 0.5) * stepSize;',
});
