import type { mat2d } from 'gl-matrix';
import { partOf, wholeRect, type Rect } from '../../../base/geometry.js';
import type { Tap } from '../plan/plan.js';
import { NO_TRANSFORM, type UvTransform } from '../plan/uv-transform.js';
import { chain, mapRect, windowMap } from '../../recipe/mapping.js';
import type { DrawState, UniformPacker } from './uniform-packer.js';

type MapOf = (state: DrawState) => mat2d;

/**
 * Writes the GLSL for where a draw reads. Coordinates are affine, so the vertex shader works them out and the
 * rasteriser interpolates them.
 */
export class Coordinates {
  readonly varyings = new Map<UvTransform | Tap, { name: string; value: string }>();

  /** In a `partial` plan, a texture holds only a patch of its image. */
  constructor(
    private readonly packer: UniformPacker,
    private readonly taps: readonly Tap[],
    private readonly partial: boolean | undefined,
  ) {}

  /** This pixel's place in a whole image. */
  inImage(transform: UvTransform, limit: Rect | undefined): string {
    const position = this.varying(transform, transform === NO_TRANSFORM ? undefined : () => transform.map);
    return limit ? this.clamp(position, () => limit) : position;
  }

  /** This pixel's place in a tap's texture. */
  inTexture(tap: Tap): string {
    const { transform, limit } = tap;
    if (!this.partial) return this.inImage(transform, limit);
    const toPatch = this.toPatch(tap);
    const position = this.varying(tap, (state) => chain(transform.map, toPatch(state)));
    return limit ? this.clamp(position, (state) => mapRect(toPatch(state), limit)) : position;
  }

  /** Any `position` of a tap's whole image, in its texture. */
  toTexture(tap: Tap, position: string): string {
    return this.partial ? this.mapped(position, this.toPatch(tap)) : position;
  }

  /** The statements that work each varying out from `uv`. */
  assignments(): string[] {
    return Array.from(this.varyings.values(), ({ name, value }) => `${name} = ${value};`);
  }

  /** From an image's 0…1 coordinates to those of a texture that holds only a patch of it. */
  private toPatch(tap: Tap): MapOf {
    const unit = this.taps.indexOf(tap);
    return ({ patches }) => windowMap(partOf(wholeRect(tap.read.recipe.size), patches[unit]!.area));
  }

  private varying(key: UvTransform | Tap, map: MapOf | undefined): string {
    const { varyings } = this;
    if (!varyings.has(key))
      varyings.set(key, { name: `fp_at${varyings.size}`, value: map ? this.mapped('uv', map) : 'uv' });
    return varyings.get(key)!.name;
  }

  private mapped(position: string, map: MapOf): string {
    const [linear, offset] = this.packer.vectors([4, 2], map);
    return `mat2(${linear}) * ${position} + ${offset}`;
  }

  private clamp(position: string, limit: (state: DrawState) => Rect): string {
    const [corners] = this.packer.vectors([4], (state) => {
      const [x, y, width, height] = limit(state);
      return [x, y, x + width, y + height];
    });
    return `clamp(${position}, ${corners}.xy, ${corners}.zw)`;
  }
}
