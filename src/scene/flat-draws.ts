import { mat2d } from 'gl-matrix';
import {
  confine,
  exceedsLimits,
  grow,
  isEmpty,
  sizeOf,
  UNIT_RECT,
  wholeRect,
  type Rect,
  type Size,
} from '../base/geometry.js';
import { chain, MAX_FOOTPRINT, type Geometry, type ReadOptions } from '../core/index.js';
import { reducedFor, windowOnto } from '../readback/letterbox.js';
import { cornersOf } from '../filters/geometry/bounds.js';
import { isSolid, layerStage, type Material, type SceneDraw } from './layer-stage.js';
import { pixelsAround, radiusOf, transform, type Placement } from './placement.js';
import { resamplingOf } from './scale-filters.js';

/** In pixels. A thinner layer would not show, and its coordinates would outgrow a float, so a loop over them never ends. */
const THINNEST = 1e-3;

/** A pixel larger than the layer all round, so that its outline can fade. `carried` is measured from its centre. */
const QUAD: Geometry = {
  primitive: 'triangles',
  vertices: 6,
  glsl: `vec2 corner = vec2(ivec2(0x32, 0x2c) >> gl_VertexID & 1) * 2.0 - 1.0;
carried.xy = corner * (extent + 1.0);
uv = window.xy + window.zw * (0.5 + 0.5 * carried.xy / extent);
return vec4(centre + mat2(axes) * carried.xy, 0.0, 1.0);`,
};

const EDGES = `vec2 inside = clamp(extent - abs(carried.xy) + 0.5, vec2(0.0), min(2.0 * extent, 1.0));
float coverage = inside.x * inside.y;`;

const CORNERS = `
vec2 past = abs(carried.xy) - extent + radius;
if (min(past.x, past.y) > 0.0) coverage = min(coverage, clamp(radius - length(past) + 0.5, 0.0, 1.0));`;

export function flatDraws(material: Material, placement: Placement, scene: Size): SceneDraw[] {
  const { rotation, cornerRadius, scaleFilter } = material.params;
  const { shown, toScene } = placement;
  const at: Rect = [...transform(toScene, [shown[0], shown[1]]), ...sizeOf(shown)];
  const onWholePixels = rotation % 360 === 0 && !cornerRadius && at.every(Number.isInteger);
  return onWholePixels && !resamplingOf(scaleFilter) && !exceedsLimits(sizeOf(at))
    ? [asViewport(material, placement, at)]
    : asQuad(material, placement, scene);
}

function readsOf({ params, image, mask }: Material, drawn: Size, window?: Rect): Record<string, ReadOptions> {
  const sampling = { filter: 'nearest' } as const;
  const resampling = resamplingOf(params.scaleFilter);
  const reduced =
    params.scaleFilter === 'nearest' ? { image, sampling } : { image: reducedFor(image, drawn) };
  return {
    image: { ...reduced, window, ...(resampling && { sampling, reach: resampling.reach }) },
    ...(mask && { mask: { image: reducedFor(mask, drawn), window } }),
  };
}

/** The usual case, and the cheapest: it has no outline, and an opaque picture needs no blending. */
function asViewport(material: Material, { picture, shown }: Placement, at: Rect): SceneDraw {
  const { flipX, flipY } = material.params;
  const inputs = readsOf(material, sizeOf(picture), windowOnto(picture, shown, flipX, flipY));
  const hides = isSolid(material) ? at : undefined;
  return { ...layerStage(material, { size: sizeOf(at), inputs }), at, bounds: at, hides };
}

/** Its place, size and angle are all uniforms, so it can be animated with no new plan. */
function asQuad(material: Material, { picture, shown, toScene }: Placement, scene: Size): SceneDraw[] {
  const { flipX, flipY, cornerRadius, rotation, scaleFilter } = material.params;
  const [x, y, width, height] = shown;
  const outer = pixelsAround(
    cornersOf(shown).map((corner) => transform(toScene, corner)),
    0.5,
  );
  const at = confine(outer, wholeRect(scene));
  if (isEmpty(at) || Math.min(width, height) < THINNEST) return [];

  const drawn = sizeOf(picture);
  const inputs = readsOf(material, drawn);
  // The planner needs only to know whether each input is reduced, and by no more than half.
  const planned = (axis: 0 | 1): number =>
    Math.max(
      ...Object.values(inputs).map(({ image: { size } }) =>
        Math.ceil(size[axis] / (size[axis] > drawn[axis] ? 2 : 1)),
      ),
    );
  const span = (axis: 0 | 1): number =>
    Math.min(Math.max(inputs.image!.image.size[axis] / drawn[axis], 0.01), MAX_FOOTPRINT);
  const centre = transform(toScene, [x + width / 2, y + height / 2]);
  const radius = radiusOf(cornerRadius, shown);
  const uniforms = {
    centre: [(centre[0] - at[0]) / at[2], (centre[1] - at[1]) / at[3]],
    axes: [toScene[0] / at[2], toScene[1] / at[3], toScene[2] / at[2], toScene[3] / at[3]],
    extent: [width / 2, height / 2],
    window: windowOnto(picture, shown, flipX, flipY) ?? UNIT_RECT,
    span: [span(0), span(1)],
    radius,
  };
  const draw = layerStage(material, {
    size: [planned(0), planned(1)],
    inputs,
    uniforms,
    geometry: QUAD,
    resampling: resamplingOf(scaleFilter),
    outline: radius ? EDGES + CORNERS : EDGES,
  });
  const rim = 2 + Math.ceil(radius);
  const hides = isSolid(material) && rotation % 90 === 0 ? grow(outer, -rim, -rim) : undefined;
  const [u, v, across, down] = uniforms.window;
  const [perX, perY] = [across / width, down / height];
  const toUv: mat2d = [perX, 0, 0, perY, u - x * perX, v - y * perY];
  const toImage = chain(mat2d.invert([0, 0, 0, 0, 0, 0], toScene)!, toUv);
  return [{ ...draw, at, bounds: at, hides, toImage }];
}
