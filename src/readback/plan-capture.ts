import { captureStage, type Context, type DrawOptions, type Plan, type Recipe } from '../core/index.js';
import { sizeOf, toUv, type Color, type Rect, type Size } from '../base/geometry.js';

/** How an image is turned into the values that are read back. */
export interface StillOptions {
  readonly premultiplied?: boolean;
  readonly size?: Size;
  readonly region?: Rect;
  /** Flattens the image onto this colour. */
  readonly matte?: Color;
  /** Reads the values as they are, in 32-bit floats. */
  readonly float?: boolean;
  /** Reads the node as displays see it. */
  readonly preview?: boolean;
}

export interface Still {
  readonly root: Recipe;
  readonly plan: Plan;
}

const stills = new WeakMap<Recipe, { key: string; still: Still }>();

/** Plans from a root that no display asked for. The plan lasts as long as the image's structure. */
export function planStill(context: Context, image: Recipe, options: StillOptions, tiled = false): Still {
  const key = JSON.stringify([options, tiled, context.fuse]);
  const known = stills.get(image);
  if (known?.key === key) return known.still;

  const { region, size = region && sizeOf(region) } = options;
  const window = region && toUv(region, image.size);
  const root = captureStage(image, {
    size,
    inputs: { image: { image, window, edge: 'crop' } },
    format: options.float ? 'rgba32f' : 'rgba8',
    ...conversion(image, options),
  });
  const still = { root, plan: context.renderer.planFor([root], tiled || !!region) };
  stills.set(image, { key, still });
  return still;
}

function conversion(
  { content }: Recipe,
  { premultiplied, matte, float }: StillOptions,
): Partial<DrawOptions> {
  if (content === 'opaque') return {};
  if (matte) {
    const uniforms = { matte: matte.slice(0, 3) };
    return {
      alpha: 'premultiplied',
      opaque: true,
      uniforms,
      glsl: 'return image + vec4(matte, 1.0) * (1.0 - image.a);',
    };
  }
  return premultiplied || float ? { glsl: undefined } : {};
}
