import { defineFilter, draw } from '../../core/index.js';
import { spaced, SPACING } from '../convolution/neighbourhood.js';

/** Half of the ring. Each tap has another opposite it. */
const RING = ['3, 1', '1, 3', '-1, 3', '-3, 1'];

/** How each pixel of input 0 differs from a ring around it in input 1, with the direction of that as an angle in alpha. */
export const colourFASTSamplingOperation = defineFilter({
  name: 'colourFASTSamplingOperation',
  params: SPACING,
  inputCount: 2,
  build(params, [image, surround]) {
    const { spacing, read } = spaced(surround, params, 3);
    const taps = RING.map(
      (offset) => `offset = vec2(${offset});
        ahead = surround(uv + offset * spacing).rgb;
        behind = surround(uv - offset * spacing).rgb;
        sum += ahead + behind;
        moments += outerProduct(ahead - behind, offset);`,
    );
    return draw({
      name: 'colourFASTSamplingOperation',
      inputs: { image, surround: read },
      alpha: 'data',
      uniforms: { spacing },
      glsl: `vec2 offset;
        vec3 ahead, behind, sum = vec3(0.0);
        mat2x3 moments = mat2x3(0.0);
        ${taps.join('\n')}
        vec3 difference = sum / 8.0 - image.rgb;
        vec2 direction = abs(difference) * moments;
        float angle = length(direction) > 1e-6 ? atan(direction.y, direction.x) : 0.0;
        return vec4(difference * 0.5 + 0.5, angle / radians(360.0) + 0.5);`,
    });
  },
});
