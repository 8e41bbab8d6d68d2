import { grow, scaleSize, UNIT_RECT, type Rect, type Size } from '../../base/geometry.js';
import { draw, scaleOf, type Recipe } from '../../core/index.js';
import { along, separable } from '../separable.js';

const LOBES = 3;

// With y = πx/3 and s = sinc y, the triple-angle rule gives sinc 3y = s(1 − 4y²s²/3). A series for s
// needs no division, and a GPU's sine is too coarse near 0.
const WEIGHT = `float lanczosWeight(float x) {
  float y2 = min(x * x, 9.0) * 1.0966227;
  float s = 1.0 + y2 * (-0.16666667 + y2 * (8.3333333e-3 + y2 * (-1.984127e-4 + y2 * (2.755732e-6 - y2 * 2.35e-8))));
  return s * s * (1.0 - 1.3333333 * y2 * s * s);
}`;

/** Three taps a turn, since a turn costs a software rasteriser as much as a read. A tap past the radius weighs nothing. */
function passOver({ content }: Recipe): string {
  const taps = [0, 1, 2].map(
    (tap) => `color = image(at + ${tap}.0 * stride);
      weight = lanczosWeight(x + ${tap}.0 * narrowing);
      sum += color * weight;
      total += weight;
      ${content === 'opaque' ? '' : 'glow = max(glow, color.rgb - color.a);'}`,
  );
  // Ringing must not lift colour above alpha, where it would glow, unless the input glows already.
  return `float position = dot(imageUv * imageSize, axis) - 0.5;
    float first = ceil(position - radius) - position, total = 0.0, tap = 0.0;
    vec4 sum = vec4(0.0), color;
    vec3 glow = vec3(0.0);
    do {
      float x = (first + tap) * narrowing, weight;
      vec2 at = imageUv + (first + tap) * stride;
      ${taps.join('\n')}
    } while ((tap += 3.0) < 2.0 * radius);
    sum = max(sum / max(total, sum.a), 0.0);
    return vec4(min(sum.rgb, sum.a + glow), sum.a);`;
}

/** Resamples the part `window` of an image with a Lanczos kernel as wide as the ratio needs. */
export function lanczos(name: string, image: Recipe, fullSize: Size, window: Rect = UNIT_RECT): Recipe {
  const spanOf = (axis: 0 | 1): number => image.size[axis] * window[2 + axis]!;
  // A preview of a reduction keeps as many pixels as it was given, rather than shrink twice over.
  const detail = Math.min(1, spanOf(0) / fullSize[0], spanOf(1) / fullSize[1]);
  const size = scaleSize(fullSize, Math.max(scaleOf(image), detail));

  return separable(image, (input, axis) => {
    const isKept = fullSize[axis] === image.fullSize[axis] && size[axis] === image.size[axis];
    if (isKept && window[2 + axis] === 1) return input;
    const ratio = Math.max(1, spanOf(axis) / size[axis]);
    const radius = LOBES * ratio;
    const part: Rect = [...along(axis, window[axis]), ...along(axis, window[2 + axis]!, 1)];
    const [marginX, marginY] = along(axis, (radius + 3) / input.size[axis]);
    const reach = (area: Rect): Rect => grow(area, marginX, marginY);
    return draw({
      name,
      size: axis ? [image.size[0], size[1]] : size,
      fullSize: axis ? [image.fullSize[0], fullSize[1]] : fullSize,
      inputs: { image: { image: input, window: part, reach, sampling: { filter: 'nearest' } } },
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      uniforms: {
        axis: along(axis, 1),
        stride: along(axis, 1 / input.size[axis]),
        radius,
        narrowing: 1 / ratio,
      },
      helpers: [WEIGHT],
      glsl: passOver(image),
    });
  });
}
