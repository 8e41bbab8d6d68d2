import { defineFilter } from '../../core/index.js';
import { premultiply } from '../../base/geometry.js';

/** Fills its `outputSize` with one colour. */
export const solidColorGenerator = defineFilter({
  name: 'solidColorGenerator',
  params: {
    /** It may be translucent. */
    color: { type: 'color', default: [0, 0, 0.5, 1] },
    /** Accepted so that GPUImage's settings load. Here as there, a generator has no alpha to keep. */
    useExistingAlpha: { type: 'boolean', default: false },
  },
  inputs: {},
  alpha: 'premultiplied',
  rescaling: 'always',
  uniforms: ({ color }) => ({ color: premultiply(color) }),
  glsl: 'return color;',
});
