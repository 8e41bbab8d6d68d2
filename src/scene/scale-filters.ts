import { MAX_FOOTPRINT } from '../core/index.js';
import type { LayerParams } from './layer-params.js';

/** Each weighs a texel `offset` from the centre of a pixel that is `span` texels wide. */
const KERNELS = {
  // Catmull-Rom.
  bicubic: {
    radius: 2,
    glsl: `float x = abs(offset) / max(span, 1.0);
  return x < 1.0 ? (1.5 * x - 2.5) * x * x + 1.0 : ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0;`,
  },
  lanczos: {
    radius: 3,
    glsl: `float x = 3.14159265 * abs(offset) / max(span, 1.0);
  return x < 0.3 ? 1.0 - x * x * (5.0 / 27.0) : 3.0 * sin(x) * sin(x / 3.0) / (x * x);`,
  },
  area: {
    radius: 1,
    glsl: 'return max(min(offset + 0.5, span / 2.0) - max(offset - 0.5, -span / 2.0), 0.0);',
  },
};

export interface Resampling {
  /** Sets `color` from the function `image` and the uniform `span`. */
  readonly glsl: string;
  readonly helper: string;
  /** In the image's pixels, at the largest `span`. */
  readonly reach: number;
}

/** Undefined for the filters that the texture unit does by itself. */
export function resamplingOf(filter: LayerParams['scaleFilter']): Resampling | undefined {
  if (!(filter in KERNELS)) return;
  const { radius, glsl } = KERNELS[filter as keyof typeof KERNELS];
  return {
    reach: radius * MAX_FOOTPRINT,
    helper: `float ${filter}Weight(float offset, float span) {\n  ${glsl}\n}`,
    glsl: `vec2 middle = uv * imageSize - 0.5, reach = ${radius}.0 * max(span, 1.0);
vec4 color = vec4(0.0);
float total = 0.0;
for (float y = ceil(middle.y - reach.y); y < middle.y + reach.y; y++) {
  float row = ${filter}Weight(y - middle.y, span.y);
  for (float x = ceil(middle.x - reach.x); x < middle.x + reach.x; x++) {
    float weight = row * ${filter}Weight(x - middle.x, span.x);
    color += weight * image((vec2(x, y) + 0.5) / imageSize);
    total += weight;
  }
}
color = max(color / total, 0.0);
color /= max(color.a, 1.0);`,
  };
}
