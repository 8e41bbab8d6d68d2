import { draw, type BuildTools, type DrawOptions, type Recipe } from '../../core/index.js';
import { premultiply, type Color, type Point } from '../../base/geometry.js';
import { gaussian } from '../blur/gaussian-blur.js';
import { inLanes } from '../lanes.js';
import { pad } from '../geometry/pad.js';

export const GROW = { type: 'boolean', default: true } as const;

/** How many σ from an edge a Gaussian blur has faded to under half a level. */
export const FADE_OUT = 3;

/** The image with room round it for an effect, in full-size pixels. */
export function withRoom(image: Recipe, grow: boolean, [x, y]: Point, apply: BuildTools['apply']): Recipe {
  const [across, down] = [Math.ceil(x), Math.ceil(y)];
  return grow ? apply(pad, { left: across, right: across, top: down, bottom: down }, image) : image;
}

/** The Gaussian blur of the image's alpha, as opaque grey. */
export function blurredShape(name: string, image: Recipe, sigma: number): Recipe {
  return gaussian(image, sigma, {
    sweep: (...given) => inLanes(name, ...given, { levelOf: (color) => `${color}.a` }),
  });
}

/** Paints a colour behind an image. `shape.glsl` is an expression for how much of the colour each pixel gets. */
export function paintBehind(image: Recipe, color: Color, shape: DrawOptions): Recipe {
  if (image.content === 'opaque') return image;
  return draw({
    ...shape,
    inputs: { image, ...shape.inputs },
    alpha: 'premultiplied',
    uniforms: { ...shape.uniforms, color: premultiply(color) },
    glsl: `return image + color * clamp(${shape.glsl}, 0.0, 1.0) * (1.0 - image.a);`,
  });
}
