import { defineFilter, draw, GENERATOR_SIZE } from '../../core/index.js';
import { premultiply } from '../../base/geometry.js';

/** Draws the `histogram` that is piped into it as a bar chart, with a bar for each of red, green and blue. */
export const histogramGenerator = defineFilter({
  name: 'histogramGenerator',
  params: {
    /** Shows above the bars. */
    backgroundColor: { type: 'color', default: [0, 0, 0, 0] },
  },
  build: ({ backgroundColor }, [bins], { outputSize: size = GENERATOR_SIZE }) =>
    draw({
      name: 'histogramGenerator',
      size,
      fullSize: size,
      inputs: { bins: { image: bins, reach: Infinity } },
      alpha: 'premultiplied',
      uniforms: { background: premultiply(backgroundColor) },
      glsl: `vec3 bars = step(1.0 - uv.y, bins(vec2(uv.x, 0.5)).rgb);
        return bars == vec3(0.0) ? background : vec4(bars, 1.0);`,
    }),
});
