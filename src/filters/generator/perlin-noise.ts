import { defineFilter, draw } from '../../core/index.js';
import { premultiply } from '../../base/geometry.js';

// The half keeps a quotient that should be whole from rounding down.
const NOISE = `vec4 wrapTo(vec4 x, float period) { return x - period * floor((x + 0.5) / period); }
vec4 permute(vec4 x) { return wrapTo((34.0 * x + 1.0) * x, 289.0); }
float gradientNoise(vec2 at) {
  vec4 lattice = wrapTo(floor(at).xyxy + vec4(0, 0, 1, 1), 289.0), offset = fract(at).xyxy - vec4(0, 0, 1, 1);
  vec4 t = wrapTo(permute(wrapTo(permute(lattice.xzxz) + lattice.yyww, 289.0)), 41.0) * (2.0 / 41.0) - 1.0;
  vec4 x = t - floor(t + 0.5), y = abs(t) - 0.5;
  vec4 corners = (x * offset.xzxz + y * offset.yyww) * (1.79284291 - 0.85373472 * (x * x + y * y));
  vec2 f = offset.xy, ease = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
  vec2 rows = mix(corners.xz, corners.yw, ease.x);
  return mix(rows.x, rows.y, ease.y);
}`;

/** Gradient noise between two colours. The input gives only its size. */
export const perlinNoise = defineFilter({
  name: 'perlinNoise',
  params: {
    /** Cells across the frame. */
    scale: { type: 'number', default: 8, range: [1, 30], limits: [0, 1e5] },
    /** The colour of the troughs. */
    colorStart: { type: 'color', default: [0, 0, 0, 1] },
    /** The colour of the peaks. */
    colorFinish: { type: 'color', default: [1, 1, 1, 1] },
  },
  build: ({ scale, colorStart, colorFinish }, [{ size, fullSize }]) =>
    draw({
      name: 'perlinNoise',
      size,
      fullSize,
      alpha: 'premultiplied',
      helpers: [NOISE],
      uniforms: { scale, start: premultiply(colorStart), finish: premultiply(colorFinish) },
      glsl: 'return mix(start, finish, 0.5 + 1.15 * gradientNoise(uv * scale));',
    }),
});
