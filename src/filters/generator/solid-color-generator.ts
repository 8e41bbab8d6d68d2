import { defineFilter } from '../../core/filter/define-filter.js';
import { premultiply } from '../../core/geometry.js';

/** Fills its `outputSize` with one colour. */
export const solidColorGenerator = defineFilter({
  name: 'solidColorGenerator',
  params: { color: { type: 'color', default: [0, 0, 0.5, 1] } },
  inputs: {},
  alpha: 'premultiplied',
  rescaling: 'always',
  uniforms: ({ color }) => ({ color: premultiply(color) }),
  glsl: 'return color;',
});
