import { defineFilter, draw } from '../../core/index.js';
import { FILTER_STRENGTH, lowPass } from './low-pass.js';

/** How far each frame is from its `lowPass`: black where nothing moves. */
export const highPass = defineFilter({
  name: 'highPass',
  params: {
    /** The share of the past in `lowPass`. */
    filterStrength: FILTER_STRENGTH,
  },
  build: ({ filterStrength }, [image], { apply }) =>
    draw({
      name: 'highPass',
      inputs: { image, settled: apply(lowPass, { filterStrength }, image) },
      glsl: 'return abs(image.rgb - settled.rgb);',
    }),
});
