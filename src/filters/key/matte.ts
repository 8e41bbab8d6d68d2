import { draw, scaleOf, type BuildTools, type DrawOptions, type Recipe } from '../../core/index.js';
import type { Point } from '../../base/geometry.js';
import type { Params, ParamSpecs } from '../../base/params.js';
import { gaussianBlur } from '../blur/gaussian-blur.js';

/** `choke` and `feather` each add passes once they are set, even to 0, so that their sliders compile nothing. */
export const MATTE_PARAMS = {
  /** Moves the edge inwards, or outwards if negative. Past 4 it can step over one-pixel detail. */
  choke: { type: 'number', default: undefined, range: [-4, 4], limits: [-8, 8], unit: 'pixels' },
  /** Softens the edge by a Gaussian of this σ. */
  feather: { type: 'number', default: undefined, range: [0, 10], limits: [0, 1000], unit: 'pixels' },
  /** `matte` shows the result's alpha as an opaque grey. */
  view: { type: 'choice', options: ['result', 'matte'], default: 'result' },
} as const satisfies ParamSpecs;

/** A way to decide what to keep of `image`. */
export interface Key extends Pick<DrawOptions, 'name' | 'alpha' | 'helpers' | 'uniforms'> {
  /** What `keep` reads, if that is not `image`. */
  readonly inputs?: Readonly<Record<string, Recipe>>;
  /** A GLSL expression from 0 to 1. */
  readonly keep: string;
  /** A GLSL expression for the output, from `image` and `keep`. */
  readonly result: string;
}

/** Keys `image`: in one stage that fuses, unless the matte has to be choked or feathered first. */
export function applyKey(
  image: Recipe,
  { inputs, keep, result, ...stage }: Key,
  { choke, feather, view }: Params<typeof MATTE_PARAMS>,
  { apply }: BuildTools,
): Recipe {
  if (choke !== undefined || feather !== undefined) {
    const { size, fullSize } = image;
    const glsl = `return vec4(vec3(${keep}), 1.0);`;
    let matte = draw({ ...stage, size, fullSize, inputs: inputs ?? { image }, opaque: true, glsl });
    if (choke !== undefined) matte = chokeAlong([0, 1], chokeAlong([1, 0], matte, choke), choke);
    if (feather !== undefined) matte = apply(gaussianBlur, { blurRadiusInPixels: feather }, matte);
    [inputs, keep] = [{ matte }, 'matte.r'];
  }
  return draw({
    ...stage,
    inputs: { image, ...inputs },
    opaque: view === 'matte',
    glsl: `float keep = ${keep};\nreturn ${view === 'matte' ? 'vec4(vec3(image.a * keep), 1.0)' : result};`,
  });
}

const pairAt = (offset: string): string =>
  `min(side * matte(uv - ${offset} * pixel).r, side * matte(uv + ${offset} * pixel).r)`;

/** The least value within `pixels` along one axis, or the greatest if that is negative. Up to 4, none is skipped. */
function chokeAlong([x, y]: Point, matte: Recipe, pixels: number): Recipe {
  const reach = Math.abs(pixels) * scaleOf(matte);
  return draw({
    name: 'choke',
    inputs: { matte: { image: matte, reach } },
    uniforms: {
      pixel: [x / matte.size[0], y / matte.size[1]],
      offsets: [1, 2, 3, 4].map((tap) => Math.min(tap * Math.max(reach / 4, 1), reach)),
      side: pixels < 0 ? -1 : 1,
      wide: reach > 2,
    },
    glsl: `float least = min(side * matte(uv).r, min(${pairAt('offsets.x')}, ${pairAt('offsets.y')}));
      if (wide) least = min(least, min(${pairAt('offsets.z')}, ${pairAt('offsets.w')}));
      return vec3(side * least);`,
  });
}
