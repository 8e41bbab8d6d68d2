import { defineFilter, draw, type FilterFactory, type Recipe, type Uniforms } from '../../core/index.js';
import type { Point, Rect } from '../../base/geometry.js';
import type { Params, ParamSpecs } from '../../base/params.js';
import { supersampled } from './supersample.js';

/** What a warp works out from its parameters. */
export interface WarpPlan {
  readonly uniforms: Uniforms;
  /** The part of the input that a part of the output reads. The tighter it is, the larger the photos that export. */
  readonly reach: (area: Rect) => Rect;
}

export interface WarpDefinition<Specs extends ParamSpecs> {
  readonly name: string;
  readonly params?: Specs;
  /** Whether some of the output may be left transparent. */
  readonly uncovers?: boolean;
  /** Whether it draws a fine pattern, which a reduced preview must average. */
  readonly patterned?: boolean;
  readonly helpers?: readonly string[];
  plan(params: Params<Specs>, aspect: Point, image: Recipe): WarpPlan;
  /** Returns a premultiplied colour, from `image(uv)` and `aspect`. */
  readonly glsl: string;
}

export const CENTER = { type: 'point', default: [0.5, 0.5] } as const;

/** Turns an offset in 0…1 of the image into one in image widths, in which a circle is round. */
export function aspectOf({ fullSize: [width, height] }: Recipe): Point {
  return [1, height / width];
}

/** Makes a filter that reads its input somewhere other than at its own pixel. */
/* @__NO_SIDE_EFFECTS__ */
export function defineWarp<const Specs extends ParamSpecs = Record<never, never>>(
  warp: WarpDefinition<Specs>,
): FilterFactory<Specs, never> {
  const { name, params, helpers, glsl } = warp;
  return defineFilter({
    name,
    params,
    build(values, [image]) {
      const aspect = aspectOf(image);
      const { uniforms, reach } = warp.plan(values, aspect, image);
      return draw({
        name,
        inputs: { image: { image, reach } },
        alpha: 'premultiplied',
        opaque: image.content === 'opaque' && !warp.uncovers,
        uniforms: { ...uniforms, aspect },
        helpers,
        glsl: warp.patterned ? supersampled(image, glsl) : glsl,
      });
    },
  });
}
