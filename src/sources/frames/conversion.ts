import { sameNumbers, sizeOf, toUv, wholeRect, type Rect, type Size } from '../../base/geometry.js';
import { convertSpace } from '../../color/convert.js';
import { literal, SRGB_CURVE } from '../../color/glsl.js';
import { gamutMatrix, type WorkingSpace } from '../../media/color/gamut.js';
import { LUMA_WEIGHTS, yuvToRgb } from '../../media/yuv.js';
import { createStage, type ReadOptions, type Recipe } from '../../core/index.js';
import { rowOf, type FrameShape } from '../../media/frames/frame-shape.js';
import type { Component, FormatRow } from '../../media/frames/pixel-formats.js';
import { shortcuts } from '../../readback/letterbox.js';
import { convertedSmall } from './converted-small.js';
import type { FrameTexture } from './textures.js';
import { toneMapped, toneMappingHelpers } from './tone-mapping.js';

/** The standard-definition primaries are missing on purpose: browsers and players show them as sRGB's. */
const WIDE_GAMUTS: Readonly<Record<string, 'bt2020' | 'display-p3'>> = {
  bt2020: 'bt2020',
  smpte432: 'display-p3',
};

export function isWideGamut({ primaries }: FrameShape): boolean {
  return primaries in WIDE_GAMUTS;
}

export function isOpaque(shape: FrameShape): boolean {
  const row = rowOf(shape);
  return row.model === 'rgb' ? !row.hasAlpha : !row.alpha;
}

/**
 * The upright, premultiplied image in `space` that a frame's textures hold. `images` are those textures, in which a
 * sample of `unit` reads as 1.
 */
export function convert(
  shape: FrameShape,
  textures: readonly FrameTexture[],
  images: readonly Recipe[],
  unit: number,
  space: WorkingSpace,
): Recipe {
  // A frame that is sRGB stays so for one stage, which is where a mask or a packed alpha is read.
  const decodedIn = shape.hdr || isWideGamut(shape) ? space : 'srgb';
  return convertSpace(decoded(shape, textures, images, unit, decodedIn), decodedIn, space);
}

function decoded(
  shape: FrameShape,
  textures: readonly FrameTexture[],
  images: readonly Recipe[],
  unit: number,
  space: WorkingSpace,
): Recipe {
  const row = rowOf(shape);
  const opaque = isOpaque(shape);
  const straight = !opaque && !shape.premultiplied;
  const light = lightOf(shape, space);
  const isAffine = !light && !shape.correction;
  const asItIs =
    row.model === 'rgb' && row.order === 'rgb' && !straight && isAffine && !shape.rotation && !shape.flip;
  const resites =
    row.model === 'rgb' && !straight && shape.centredChroma && shape.chromaLocation !== 'center';
  if (asItIs && !resites && sameNumbers(shape.display, sizeOf(shape.visible))) return images[0]!;

  const lines = [`vec4 color = ${decode(shape, row, textures, unit)};`];
  if (resites) lines.push(`color.rgb = ${resited(shape)};`);
  if (!isAffine && !opaque && !straight) lines.push('color.rgb /= max(color.a, 1e-4);');
  if (shape.correction) lines.push(`color.rgb = ${corrected(shape.correction)};`);
  if (light) lines.push(`color.rgb = linearToSrgb(${light});`);
  if (straight || (!isAffine && !opaque)) lines.push('color.rgb = clamp(color.rgb, 0.0, 1.0) * color.a;');
  const reads = resites
    ? Object.entries(upsampledReads(shape, images[0]!))
    : textures.map((texture, index) => [texture.name, readOf(shape, row, texture, images[index]!)] as const);
  const conversion = createStage({
    name: shape.format,
    size: shape.display,
    inputs: Object.fromEntries(reads),
    alpha: 'premultiplied',
    opaque,
    helpers: light ? [SRGB_CURVE, ...(shape.hdr ? toneMappingHelpers(shape.hdr) : [])] : [],
    glsl: [...lines, 'return color;'].join('\n'),
    // Interpolating straight colour would let what hides under zero alpha bleed out.
    rescaling: straight ? 'never' : isAffine ? 'always' : 'onDisplay',
    // Tone mapping costs more than reading its result back.
    repeatable: !shape.hdr,
  });
  shortcuts.set(conversion, convertedSmall);
  return conversion;
}

/** Keeps this pixel's luma, and takes its chroma from beside it, where the browser put it. */
function resited({ matrix }: FrameShape): string {
  const [red, blue] = LUMA_WEIGHTS[matrix === 'rgb' ? 'bt709' : matrix];
  return `beside.rgb + dot(color.rgb - beside.rgb, ${literal('vec3', [red, 1 - red - blue, blue])})`;
}

/** The reads of RGB whose chroma a browser has interpolated: each pixel, and what lies half a pixel to its right. */
function upsampledReads(
  { rotation, flip, spoilt = [0, 0] }: FrameShape,
  whole: Recipe,
): Record<'pixels' | 'beside', ReadOptions> {
  const [width, height] = whole.size;
  function read(shift: number, [right, bottom]: Size): ReadOptions {
    const size: Size = [Math.max(1, width - right), Math.max(1, height - bottom)];
    const inner: ReadOptions = { image: whole, window: toUv(wholeRect(size), whole.size), edge: 'crop' };
    const image = right || bottom ? createStage({ name: 'crop', size, inputs: { image: inner } }) : whole;
    // It has run across the seam between a gift's colour and its alpha too.
    return { image, window: toUv([shift, 0, width, height], size), rotation, flip, bleed: 1 };
  }
  // Chromium blends a frame's padding into the chroma of its last row and column.
  return { pixels: read(0, spoilt), beside: read(0.5, [1, 1]) };
}

/** A channel that the browser clipped stays at its end, so black is still black and a mask still clear. */
function corrected({ matrix, offset }: NonNullable<FrameShape['correction']>): string {
  const unclipped = 'clamp(min(color.rgb, 1.0 - color.rgb) * 255.0, 0.0, 1.0)';
  return `mix(color.rgb, ${literal('mat3', matrix)} * color.rgb + ${literal('vec3', offset)}, ${unclipped})`;
}

/** GLSL for `color.rgb` as linear light in `space`, unless it can be shown as it is. */
function lightOf({ primaries, hdr }: FrameShape, space: WorkingSpace): string | undefined {
  const own = WIDE_GAMUTS[primaries] ?? 'srgb';
  const gamut = own === space ? undefined : gamutMatrix(own, space);
  const toSpace = (light: string): string =>
    gamut ? `max(${literal('mat3', gamut)} * ${light}, 0.0)` : light;
  return hdr ? toneMapped(hdr, 'color.rgb', toSpace) : gamut && toSpace('srgbToLinear(max(color.rgb, 0.0))');
}

function decode(shape: FrameShape, row: FormatRow, textures: readonly FrameTexture[], unit: number): string {
  if (row.model === 'rgb') return `pixels.${row.order}a`;
  const { matrix, offset } = yuvToRgb(row.chroma ? shape.matrix : 'rgb', shape.fullRange, row.bits);
  const samples = [row.y, row.chroma?.u ?? row.y, row.chroma?.v ?? row.y];
  const gain = unit / ((2 ** row.bits - 1) << row.shift);
  function term(component: Component, weight: number): string {
    const { name, components } = textures.find((texture) => texture.components.includes(component))!;
    return `${name}.${'rg'[components.indexOf(component)]} * ${(weight * gain).toExponential(7)}`;
  }
  // Written out, the matrix's zeros cost nothing and the three equal luma terms are worked out once.
  const channels = [0, 1, 2].map((channel) =>
    samples.reduce((sum, sample, column) => {
      const weight = matrix[column * 3 + channel]!;
      return weight ? `${sum} + ${term(sample, weight)}` : sum;
    }, offset[channel]!.toFixed(7)),
  );
  return `vec4(${channels.join(', ')}, ${row.alpha ? term(row.alpha, 1) : '1.0'})`;
}

function readOf(shape: FrameShape, row: FormatRow, { name, area }: FrameTexture, image: Recipe): ReadOptions {
  const { rotation, flip, visible, chromaLocation } = shape;
  let window: Rect | undefined;
  if (name === 'chroma' && row.model === 'yuv') {
    const [across, down] = row.chroma!.subsampling;
    // A co-sited sample lies on the first luma sample of its block, not in the block's middle.
    const shiftX = chromaLocation === 'center' ? 0 : (1 - 1 / across) / 2;
    const shiftY = chromaLocation === 'top-left' ? (1 - 1 / down) / 2 : 0;
    const [x, y, width, height] = visible;
    window = toUv(
      [x / across - area[0] + shiftX, y / down - area[1] + shiftY, width / across, height / down],
      sizeOf(area),
    );
  }
  return { image, window, rotation, flip };
}
