import type { mat2d } from 'gl-matrix';
import {
  between,
  confine,
  grow,
  liesWithin,
  toUv,
  UNIT_RECT,
  type Rect,
  type Size,
} from '../../../base/geometry.js';
import { chain, footprint, IDENTITY, isAligned, mapRect, MAX_FOOTPRINT } from '../../recipe/mapping.js';
import type { Read, Recipe, Stage } from '../../recipe/recipe.js';

/**
 * Where a draw looks in one of its images, in that image's 0…1 coordinates. However many windows lie
 * between the two, they fold into one map and one clamp here, so that the shader pays for neither.
 */
export interface UvTransform {
  readonly map: mat2d;
  /** The outermost pixel centres of the crops on the way. */
  readonly crop?: Rect;
  /** The part of a packed frame. */
  readonly part?: Rect;
  readonly bleed?: number;
}

export const NO_TRANSFORM: UvTransform = { map: IDENTITY };

/** The transform for a stage's input. It is the same object when nothing differs, so coordinates can be shared. */
export function transformThrough(
  transform: UvTransform,
  { map, edge, reach, sampling, recipe, bleed = transform.bleed }: Read,
): UvTransform {
  if (!map) return bleed === transform.bleed ? transform : { ...transform, bleed };
  let crop = transform.crop && mapRect(map, transform.crop);
  let part = transform.part && mapRect(map, transform.part);
  const window = mapRect(map, UNIT_RECT);
  if (edge === 'packed') part = part ? confine(part, window) : window;
  // A texture clamps at its own edge, and a stage that is inlined has to be made to.
  const overhangs =
    recipe.kind === 'stage' && reach === undefined && !sampling && !liesWithin(window, [1 + 1e-9, 1 + 1e-9]);
  if (edge === 'crop' || overhangs) {
    const [width, height] = recipe.size;
    const shown = edge === 'crop' ? confine(window, UNIT_RECT) : UNIT_RECT;
    const centres = grow(shown, -Math.min(1 / width, shown[2]) / 2, -Math.min(1 / height, shown[3]) / 2);
    crop = crop ? confine(crop, centres) : centres;
  }
  return { map: chain(transform.map, map), crop, part, bleed };
}

/** The clamp that keeps bilinear reads of a texture of `size` within the transform's clamps. */
export function limitOf({ crop, part, bleed = 0 }: UvTransform, size: Size): Rect | undefined {
  if (!part) return crop;
  const [left, right] = innerCentres(part[0] * size[0] + bleed, part[2] * size[0] - 2 * bleed);
  const [top, bottom] = innerCentres(part[1] * size[1] + bleed, part[3] * size[1] - 2 * bleed);
  const centres = toUv(between(left, top, right, bottom), size);
  return crop ? confine(crop, centres) : centres;
}

/** The centres of the first and last texel inside a span. The slack is for chroma siting, which adds a quarter. */
function innerCentres(start: number, length: number): [number, number] {
  const [first, last] = [Math.ceil(start - 0.3) + 0.5, Math.floor(start + length + 0.2) - 0.5];
  return first <= last ? [first, last] : [start + length / 2, start + length / 2];
}

/** Whether each pixel of `reader` falls on exactly one pixel of `input`. */
export function readsExactly({ geometry, size }: Stage, map: mat2d | undefined, input: Recipe): boolean {
  return (!geometry || !!geometry.onlyMasks) && isAligned(map ?? IDENTITY, size, input.size);
}

/** Whether `stage` may be computed at the pixels of `top`, the draw's own stage, which sees it through `transform`. */
export function survivesRescaling(
  top: Stage,
  transform: UvTransform,
  stage: Stage,
  onDisplay: boolean,
): boolean {
  if (readsExactly(top, transform.map, stage)) return true;
  // Resampling once in place of twice gives other pixels, even for a linear stage. A source is only ever resampled once.
  const exact =
    stage.rescaling === 'always' &&
    (stage.repeatable || stage.reads.every((read) => readsExactly(stage, read.map, read.recipe)));
  if (!exact && !(onDisplay && stage.rescaling !== 'never')) return false;
  // Two mild reductions in a row can add up to one that would skip pixels.
  return stage.reads.every(
    (read) =>
      Math.max(...footprint(transformThrough(transform, read).map, top.size, read.recipe.size)) <=
      MAX_FOOTPRINT,
  );
}
