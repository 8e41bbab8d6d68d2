import { sameNumbers, scaleSize, sizeOf, toUv, type Rect, type Size } from '../base/geometry.js';
import { createStage, scaleOf, type DrawOptions, type Layer, type Recipe } from '../core/index.js';
import { LUMINANCE } from '../filters/luminance.js';
import type { PlacedLayer } from '../readback/tiling/areas.js';
import { blendingOf } from './blending.js';
import type { Hull } from './depth-order.js';
import { liesInDepth, type LayerParams } from './layer-params.js';
import type { Resampling } from './scale-filters.js';

/** One draw of a scene, with what the scene needs to know to order it or leave it out. */
export interface SceneDraw extends PlacedLayer {
  readonly bounds: Rect;
  readonly hull?: Hull;
}

/** What a layer shows. */
export interface Material {
  readonly params: LayerParams;
  /** Cropped already. */
  readonly image: Recipe;
  readonly mask?: Recipe;
}

/** Where it shows it. */
export interface Shape extends Pick<DrawOptions, 'inputs' | 'uniforms' | 'geometry'> {
  readonly size: Size;
  readonly resampling?: Resampling;
  /** GLSL that sets `coverage`, for an outline that cuts through pixels. */
  readonly outline?: string;
  /** A condition on which the pixel is left alone. */
  readonly discardIf?: string;
}

export function cropped(image: Recipe, crop: Rect): Recipe {
  const fullSize = sizeOf(crop);
  if (sameNumbers(fullSize, image.fullSize)) return image;
  const inputs = { image: { image, window: toUv(crop, image.fullSize), edge: 'crop' } } as const;
  return createStage({ name: 'crop', inputs, size: scaleSize(fullSize, scaleOf(image)), fullSize });
}

/** Whether every pixel that the layer draws inside its outline replaces what was there. */
export function isSolid({ params, image, mask }: Material): boolean {
  const opaque = (image.content === 'opaque' && !mask) || (liesInDepth(params) && params.alphaCutoff > 0);
  return opaque && params.opacity === 1 && params.blendMode === 'normal';
}

/** The stage of a layer. It has a line of GLSL only for each setting that is in use. */
export function layerStage(material: Material, shape: Shape): Pick<Layer, 'stage' | 'blend'> {
  const { params, mask } = material;
  const { opacity, alphaCutoff, maskChannel } = params;
  const { size, inputs, geometry, resampling, outline, discardIf } = shape;
  const blending = blendingOf(params.blendMode, !!outline);
  const opaque = isSolid(material) && !outline;
  const steps = [
    discardIf && `if (${discardIf}) discard;`,
    mask && `color *= ${maskChannel === 'alpha' ? 'mask.a' : 'clamp(luminance(mask.rgb), 0.0, 1.0)'};`,
    alphaCutoff && 'if (color.a < alphaCutoff) discard;',
    // What writes depth must be opaque, or the order of drawing would show.
    alphaCutoff && liesInDepth(params) && 'color /= color.a;',
    opacity < 1 && 'color *= opacity;',
    outline,
  ].filter(Boolean);
  const isCopy = !resampling && !steps.length && !blending.glsl;
  const lines = [resampling?.glsl ?? 'vec4 color = image;', ...steps, blending.glsl || 'return color;'];
  const stage = createStage({
    name: 'layer',
    size,
    fullSize: size,
    inputs,
    geometry,
    presents: true,
    backdrop: blending.backdrop,
    alpha: 'premultiplied',
    opaque,
    helpers: [
      ...(mask ? [LUMINANCE] : []),
      ...(resampling ? [resampling.helper] : []),
      ...(blending.helpers ?? []),
    ],
    // The slack keeps an alpha that equals the cut-off, however it was rounded.
    uniforms: { opacity, alphaCutoff: alphaCutoff * (1 - 1e-5), ...shape.uniforms, ...blending.uniforms },
    glsl: isCopy ? undefined : lines.join('\n'),
  });
  return { stage, blend: opaque ? undefined : blending.blend };
}
