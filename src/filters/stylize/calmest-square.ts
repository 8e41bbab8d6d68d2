import { toUv, type Size } from '../../base/geometry.js';
import { draw, scaleOf, type ReadOptions, type Recipe } from '../../core/index.js';
import { along, separable } from '../separable.js';

/** A square that has this pixel as a corner: 0 for left or upper, 1 for right or lower. */
export type Quadrant = readonly [x: 0 | 1, y: 0 | 1];

const NEAREST = { filter: 'nearest' } as const;

/**
 * Gives each pixel the mean of whichever of four squares varies least; the earlier wins a tie. Every square
 * serves four pixels and is summed an axis at a time, so the cost grows with the radius, not with its square.
 */
export function calmestSquare(
  name: string,
  image: Recipe,
  fullRadius: number,
  order: readonly Quadrant[],
): Recipe {
  const radius = Math.max(0, Math.round((fullRadius + 0.5) * scaleOf(image) - 0.5));
  const opaque = image.content === 'opaque';
  const squaresOf = (channels: string): ReadOptions => {
    const squares = statistics(name, image, radius, channels);
    return {
      image: squares,
      window: toUv([0, 0, ...image.size], squares.size),
      reach: radius,
      sampling: NEAREST,
    };
  };
  const read = ([x, y]: Quadrant, index: number): string => {
    const at = `colorsUv + vec2(${x}, ${y}) * apart`;
    return `vec4 color${index} = colors(${at})${opaque ? '' : `, cover${index} = covers(${at})`};`;
  };
  const meanOf = (index: number): string => `vec4(color${index}.rgb, ${opaque ? '1.0' : `cover${index}.r`})`;
  const spreadOf = (index: number): string =>
    opaque ? `color${index}.a` : `color${index}.a * color${index}.a + cover${index}.a * cover${index}.a`;
  const consider = (index: number): string => `spread = ${spreadOf(index)};
    best = spread < least ? ${meanOf(index)} : best;
    least = min(spread, least);`;
  return draw({
    name,
    // The image comes first to give the result its size and kind.
    inputs: {
      image: { image, reach: 0 },
      colors: squaresOf('color.rgb'),
      ...(!opaque && { covers: squaresOf('vec3(color.a, 0.0, 0.0)') }),
    },
    alpha: 'premultiplied',
    opaque,
    uniforms: { apart: image.size.map((side) => radius / (side + radius)) },
    glsl: `${order.map(read).join('\n')}
      vec4 best = ${meanOf(0)};
      float least = ${spreadOf(0)}, spread;
      ${[1, 2, 3].map(consider).join('\n')}
      return best;`,
  });
}

/** For the square that ends at each pixel, the mean of three channels and their joint standard deviation. */
function statistics(name: string, image: Recipe, radius: number, channels: string): Recipe {
  return separable(image, (input, axis) => {
    const size: Size = along(axis, input.size[axis] + radius, input.size[1 - axis]);
    const part = input === image ? `vec4(${channels}, 0.0)` : 'color';
    // Three taps a turn, since a turn costs as much as a read. One past the square reads the first again, and adds nothing.
    const read = (tap: string): string =>
      `at.${'xy'[axis]} = taps.${tap};
      vec4 ${tap} = image(at);`;
    const add = (tap: string): string => `color = ${tap};
      change = ${part}.rgb - first.rgb;
      sum += change;
      squares += dot(change, change);`;
    return draw({
      name: `${name} (squares)`,
      size,
      inputs: {
        image: { image: input, window: toUv([0, 0, ...size], input.size), reach: radius, sampling: NEAREST },
      },
      alpha: 'data',
      format: 'rgba16f',
      uniforms: { count: radius + 1, stride: 1 / input.size[axis] },
      // Measuring from the first value keeps a small variance from drowning in a large mean.
      glsl: `vec4 color = image(imageUv), first = ${part};
        vec3 sum = vec3(0.0), next = vec3(1.0, 2.0, 3.0), change;
        vec2 at = imageUv;
        float squares = first.a * first.a;
        do {
          vec3 inside = step(next, vec3(count - 0.5)), taps = imageUv.${'xy'[axis]} - next * inside * stride;
          ${[...'xyz'].map(read).join('\n')}
          ${[...'xyz'].map(add).join('\n')}
          ${input === image ? '' : 'change = vec3(x.a, y.a, z.a); squares += dot(change * inside, change);'}
        } while ((next += 3.0).x < count);
        sum /= count;
        return vec4(first.rgb + sum, sqrt(max(squares / count - dot(sum, sum), 0.0)));`,
    });
  });
}
