import { defineFilter } from '../../core/filter/define-filter.js';

// Neighbours count by their alpha: a transparent one has no colour, and would read as an edge to black.
const ABOVE_NEIGHBOURS = `vec3 aboveNeighbours(vec4 here, vec4 a, vec4 b, vec4 c, vec4 d) {
  float weight = a.a + b.a + c.a + d.a;
  return (here.rgb * weight - a.rgb * a.a - b.rgb * b.a - c.rgb * c.a - d.rgb * d.a) / max(weight, 1e-6);
}`;

const relax = defineFilter({
  name: 'poissonBlend',
  params: { share: { type: 'number', default: 0.5 } },
  inputs: {
    base: { reach: 1 },
    top: {
      reach: (_, [base, top]) =>
        Math.max(top.fullSize[0] / base.fullSize[0], top.fullSize[1] / base.fullSize[1]),
    },
  },
  helpers: [ABOVE_NEIGHBOURS],
  glsl: `vec2 x = vec2(basePixel.x, 0.0), y = vec2(0.0, basePixel.y);
    vec4 under = base(uv), over = top(uv);
    vec3 wanted = aboveNeighbours(over, top(uv - x), top(uv + x), top(uv - y), top(uv + y));
    vec3 actual = aboveNeighbours(under, base(uv - x), base(uv + x), base(uv - y), base(uv + y));
    return under.rgb + (wanted - actual) * (over.a * share);`,
});

/**
 * Gives input 0 the detail of input 1, where that is opaque, and keeps its own light and alpha. Each iteration is
 * a pass.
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
  build({ mix, numIterations }, [base, top], { apply }) {
    let image = base;
    for (let done = 0; done < numIterations; done++) image = apply(relax, { share: mix }, image, top);
    return image;
  },
});
