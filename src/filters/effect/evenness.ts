// Tells the small marks on an even surface from edges and texture. Contrast is a ratio, so dark and light count alike.
import { draw, type ReadOptions, type Recipe } from '../../core/index.js';
import { blocksFor } from '../blur/blocks.js';
import { LUMINANCE } from '../luminance.js';

// An edge shows in the contrast nearby, and a single hair only in this pixel's own.
const CONTRAST = `float sensitivity(vec3 mean) {
  return 0.577 * contrastScale / (max(luminance(mean), 0.0) + 0.05);
}
float evenness(vec3 color, vec4 around) {
  return 1.0 - smoothstep(0.8, 1.6, max(4.0 * around.a, 0.5 * sensitivity(around.rgb) * distance(color, around.rgb)));
}`;

/** Declares `evenness(color, around)`. It needs the uniform `contrastScale`, which is 1 / `edgeThreshold`. */
export const EVENNESS = [LUMINANCE, CONTRAST];

const straight = (color: string, opaque: boolean): string =>
  opaque ? `${color}.rgb` : `(${color}.rgb / max(${color}.a, 1e-6))`;

/** A block's mean square contrast with the blurred picture, over 16, in one or four groups of 2×2 pixels. */
function energyGlsl(opaque: boolean): string {
  const pixels = ['-1, -1', '1, -1', '-1, 1', '1, 1'].map(
    (corner) => `color = image(at + vec2(${corner}) * toPixel);
      change = ${straight('color', opaque)} - middle;
      sum += vec2(min(dot(change, change) * weight, 1.0), 1.0) * color.a;`,
  );
  return `vec2 sum = vec2(0.0), corner = vec2(1.0);
    float group = 0.0;
    do {
      vec2 at = imageUv + corner * toGroup.xy;
      vec4 color = mean(uv + corner * toGroup.zw);
      vec3 middle = ${straight('color', opaque)}, change;
      float weight = 0.25 * sensitivity(middle);
      weight *= weight;
      ${pixels.join('\n')}
      corner = vec2(-corner.y, corner.x);
    } while (++group < groups);
    return sum.xxxy / (4.0 * groups);`;
}

/** What `evenness` needs `around` each pixel: the colour nearby, and in alpha how much that varies. */
export function surroundingsOf(
  name: string,
  image: Recipe,
  blurRadiusInPixels: number,
  edgeThreshold: number,
): ReadOptions {
  const opaque = image.content === 'opaque';
  const blocks = blocksFor(image, blurRadiusInPixels);
  const { side, window } = blocks;
  const mean = blocks.blur(blocks.means);
  const inUv = (pixels: number, { size }: Recipe): number[] => size.map((length) => pixels / length);
  const toGroup = side > 2 ? 1 : 0;
  const energy = draw({
    name: `${name} (contrast)`,
    inputs: {
      mean: { image: mean, reach: 1 },
      image: { image, window, reach: 0, sampling: { filter: 'nearest' } },
    },
    alpha: 'premultiplied',
    opaque,
    helpers: EVENNESS,
    uniforms: {
      contrastScale: 1 / edgeThreshold,
      groups: toGroup ? 4 : 1,
      toGroup: [...inUv(toGroup, image), ...inUv(toGroup / side, mean)],
      toPixel: inUv(side > 1 ? 0.5 : 0, image),
    },
    glsl: energyGlsl(opaque),
  });
  return blocks.enlarged(
    draw({
      name: `${name} (surroundings)`,
      inputs: { mean, energy: blocks.blur(energy) },
      alpha: 'data',
      glsl: `return vec4(${straight('mean', opaque)}, sqrt(${straight('energy', opaque)}.r));`,
    }),
  );
}
