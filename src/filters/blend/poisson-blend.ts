import { defineFilter, draw } from '../../core/index.js';
import { sameNumbers } from '../../base/geometry.js';
import { spaced } from '../convolution/neighbourhood.js';

// Neighbours count by their alpha: a transparent one has no colour, and would read as an edge to black.
const ABOVE_NEIGHBOURS = `vec3 aboveNeighbours(vec4 here, vec4 a, vec4 b, vec4 c, vec4 d) {
  float weight = a.a + b.a + c.a + d.a;
  return (here.rgb * weight - a.rgb * a.a - b.rgb * b.a - c.rgb * c.a - d.rgb * d.a) / max(weight, 1e-6);
}`;

const detailOf = (image: string): string => `aboveNeighbours(
  here, ${image}(uv - x), ${image}(uv + x), ${image}(uv - y), ${image}(uv + y))`;

/**
 * Gives input 0 the detail of input 1, where that is opaque, and keeps its own light and alpha. Each iteration is
 * a pass. It needs half-float framebuffers.
 */
export const poissonBlend = defineFilter({
  name: 'poissonBlend',
  params: {
    /** How far each iteration moves towards the detail of input 1. */
    mix: { type: 'number', default: 0.5, range: [0, 1], limits: [0, 1] },
    /** More carry the detail further. */
    numIterations: { type: 'integer', default: 10, range: [1, 100], limits: [1, 1000] },
  },
  inputCount: 2,
  build({ mix, numIterations }, [base, top]) {
    const { size, fullSize } = base;
    const { spacing, read } = spaced(base, {});
    const reach = Math.max(top.size[0] * spacing[0], top.size[1] * spacing[1]);
    const over = sameNumbers(top.size, size) ? { ...read, image: top } : { image: top, reach };
    const uniforms = { x: [spacing[0], 0], y: [0, spacing[1]], share: mix };
    const common = { name: 'poissonBlend', size, fullSize, helpers: [ABOVE_NEIGHBOURS], uniforms };
    // The same in every iteration, so it is worked out once. It may be negative.
    const wanted = draw({
      ...common,
      inputs: { top: over },
      opaque: true,
      format: 'rgba16f',
      glsl: `vec4 here = top(uv);
        return ${detailOf('top')};`,
    });
    let image = base;
    for (let done = 0; done < numIterations; done++) {
      image = draw({
        ...common,
        inputs: { base: { ...read, image }, top: over, wanted },
        glsl: `vec4 here = base(uv);
          float pull = top(uv).a * share;
          return pull > 0.0 ? here.rgb + (wanted.rgb - ${detailOf('base')}) * pull : here.rgb;`,
      });
    }
    return image;
  },
});
