// Filters beside the peers that have them. The tests hold Framepipe's pictures to CPU references, so here a
// peer's is held to Framepipe's: nearly equal where the formula is the same, and alike where it is not.
import { filters as fabricFilters } from 'fabric';
import * as filters from 'framepipe/filters';
import {
  AdjustmentFilter,
  ColorMapFilter,
  ConvolutionFilter,
  DropShadowFilter,
  MotionBlurFilter,
  OutlineFilter,
} from 'pixi-filters';
import { Texture } from 'pixi.js';
import { LookupTexture, LUT3DEffect, PixelationEffect } from 'postprocessing';
import { psnr } from '../../test/support/compare.js';
import { paint, photo, pixelAt } from '../../test/support/images.js';
import { BETWEEN_PIXELS, canvas2D, effectPass, fabric, glfx, pixi } from '../peers.js';
import { TILE, tiled } from '../pictures.js';
import { canvasOf, framepipe, HD, pixelsOf } from '../stage.js';

const SAME = 40;
/** So many dB nearer to ours than the picture was before. */
const ALIKE = 3;

const SIDE = 33;
const warm = ([red, green, blue]) => [red ** 0.7, green, blue ** 1.4];
const entry = (...levels) => warm(levels.map((level) => level / (SIDE - 1))).map((value) => 255 * value);
const CROSS = [0, -1, 0, -1, 5, -1, 0, -1, 0];
const FULL = [-1, -1, -1, -1, 9, -1, -1, -1, -1];
const CURVE = [
  [0, 0],
  [0.25, 0.15],
  [0.75, 0.85],
  [1, 1],
];

function pixiLut() {
  const strip = paint(SIDE * SIDE, SIDE, (x, y) => entry(x % SIDE, y, Math.floor(x / SIDE)));
  return new ColorMapFilter({ colorMap: Texture.from(canvasOf(strip)) });
}

/** In bytes and with trilinear filtering, which is one read. */
function lutEffect() {
  const { data } = paint(SIDE, SIDE * SIDE, (x, y) => entry(x, y % SIDE, Math.floor(y / SIDE)));
  const floats = Float32Array.from(data, (level) => level / 255);
  return new LUT3DEffect(new LookupTexture(floats, SIDE).convertToUint8());
}

const pixiKernel = (matrix, { width, height }) => new ConvolutionFilter({ matrix, width, height });

const convolutions = (matrix) => (picture) => [
  fabric('fabric', picture, [new fabricFilters.Convolute({ matrix })], SAME),
  pixi('pixi-filters', picture, [pixiKernel(matrix, picture)], SAME),
];

/** It blends its last pass, so it needs an empty canvas. */
function cleared(contender) {
  const gl = contender.canvas.getContext('webgl2');
  return { ...contender, draw: () => (gl.clear(gl.COLOR_BUFFER_BIT), contender.draw()) };
}

function discs() {
  const image = photo(...TILE);
  return paint(...TILE, (x, y) =>
    pixelAt(image, x, y).with(3, 255 * (70 - Math.hypot((x % 160) - 80, (y % 180) - 90))),
  );
}

/** `ours` gives the chain, and `peers` the others, given the picture and the least score of one that is alike. */
const EFFECTS = {
  Sharpen: { ours: () => [filters.sharpen({ sharpness: 1 })], peers: convolutions(CROSS) },
  '3×3 convolution': {
    ours: () => [
      filters.convolution3x3({ convolutionKernel: [0, 3, 6].map((at) => FULL.slice(at, at + 3)) }),
    ],
    peers: convolutions(FULL),
  },
  'Unsharp mask, σ 2': {
    ours: () => [filters.unsharpMask({ blurRadiusInPixels: 2, intensity: 2 })],
    peers: (picture, alike) => [
      glfx('glfx', picture, (chain) => chain.unsharpMask(2 * Math.sqrt(6), 1), alike),
    ],
  },
  '3D LUT': {
    ours: () => [filters.lut({ table: filters.generateTable(warm, SIDE) })],
    peers: (picture) => [
      effectPass('postprocessing', picture, [lutEffect()], SAME),
      pixi('pixi-filters', picture, [pixiLut()], SAME),
    ],
  },
  Curves: {
    ours: () => [filters.toneCurve({ rgbCompositeControlPoints: CURVE })],
    peers: (picture) => [glfx('glfx', picture, (chain) => chain.curves(CURVE), SAME)],
  },
  Pixellate: {
    ours: () => [filters.pixellate({ fractionalWidthOfAPixel: 40 / HD[0] })],
    peers: (picture, alike) => [effectPass('postprocessing', picture, [new PixelationEffect(40)], alike)],
  },
  'Motion blur': {
    ours: () => [filters.motionBlur({ blurSize: 2.5 })],
    peers: (picture, alike) => [
      pixi(
        'pixi-filters',
        picture,
        [new MotionBlurFilter({ velocity: { x: 17, y: 0 }, kernelSize: 9 })],
        alike,
        BETWEEN_PIXELS,
      ),
    ],
  },
  'Drop shadow, σ 6': {
    tile: discs,
    ours: () => [filters.dropShadow({ color: [1, 0, 0, 0.5], grow: false })],
    peers: (picture, alike) => [
      canvas2D('2D canvas', picture, { filter: 'drop-shadow(6px 6px 6px #f008)' }, alike),
      pixi(
        'pixi-filters',
        picture,
        [new DropShadowFilter({ offset: { x: 6, y: 6 }, color: 0xff0000, blur: 5, quality: 2 })],
        alike,
        { ...BETWEEN_PIXELS, backgroundAlpha: 0 },
      ).then(cleared),
    ],
  },
  'Outline, 3 pixels': {
    tile: discs,
    ours: () => [filters.outline({ grow: false })],
    peers: (picture, alike) => [
      pixi('pixi-filters', picture, [new OutlineFilter({ thickness: 3, color: 0xffffff })], alike, {
        ...BETWEEN_PIXELS,
        backgroundAlpha: 0,
      }).then(cleared),
    ],
  },
  'Gamma, LUT and sharpen': {
    ours: () => [
      filters.gamma({ gamma: 0.8 }),
      filters.lut({ table: filters.generateTable(warm, SIDE) }),
      filters.sharpen({ sharpness: 1 }),
    ],
    peers: (picture, alike) => [
      pixi(
        'pixi-filters',
        picture,
        [new AdjustmentFilter({ gamma: 1.25 }), pixiLut(), pixiKernel(CROSS, picture)],
        alike,
      ),
    ],
  },
  'Blur and three adjustments': {
    ours: () => [
      filters.gaussianBlur({ blurRadiusInPixels: 10 }),
      filters.saturation({ saturation: 1.5 }),
      filters.contrast({ contrast: 0.8 }),
      filters.colorInvert(),
    ],
    peers: (picture, alike) => [
      canvas2D('2D canvas', picture, { filter: 'blur(10px) saturate(1.5) contrast(0.8) invert(1)' }, alike),
    ],
  },
};

function job([name, { tile, ours, peers }]) {
  async function setUp() {
    const picture = tiled(HD, tile?.());
    const first = await framepipe(picture, ours());
    first.draw();
    const expected = first.pixels();
    const alike = psnr(pixelsOf(picture), expected) + ALIKE;
    return {
      expected,
      contenders: [{ ...first, pixels: undefined }, ...(await Promise.all(peers(picture, alike)))],
    };
  }
  return { name: `Effect: ${name}, ${HD.join('×')}`, frames: 3, setUp };
}

export default Object.entries(EFFECTS).map(job);
