import * as filters from 'framepipe/filters';
import { CRTFilter } from 'pixi-filters';
import { ColorMatrixFilter } from 'pixi.js';
import { BrightnessContrastEffect, HueSaturationEffect, SepiaEffect, VignetteEffect } from 'postprocessing';
import { applyAll, POINTWISE } from '../../test/support/reference.js';
import { effectPass, glfx, pixi } from '../peers.js';
import { framepipe, HD, testPicture } from '../stage.js';

const STEPS = [
  ['brightness', { brightness: 0.05 }],
  ['contrast', { contrast: 1.2 }],
  ['hue', { hue: 20 }],
  ['saturation', { saturation: 1.2 }],
  ['sepia', { intensity: 0.4 }],
  ['vignette', { vignetteStart: 0.3, vignetteEnd: 0.9 }],
];

/** Each library has its own formulas, so a peer's picture can only be alike. */
const ALIKE = 22;

/** The affine map that some steps make, as three rows of red, green, blue and a constant. */
function matrixOf(steps) {
  const apply = (color) => steps.reduce((value, [name, params]) => POINTWISE[name](params)(value), color);
  const offset = apply([0, 0, 0]);
  const columns = [apply([1, 0, 0]), apply([0, 1, 0]), apply([0, 0, 1])];
  return offset.map((constant, row) => [...columns.map((column) => column[row] - constant), constant]);
}

function sixEffects() {
  // Its own intensity would cost a blend, so it goes into the weights.
  const sepia = new SepiaEffect();
  matrixOf(STEPS.slice(4, 5)).forEach((row, index) =>
    sepia.uniforms.get(`weights${'RGB'[index]}`).value.fromArray(row),
  );
  return [
    new BrightnessContrastEffect({ brightness: 0.05, contrast: 0.17 }),
    new HueSaturationEffect({ hue: 0.35, saturation: 0.17 }),
    sepia,
    new VignetteEffect({ offset: 0.334, darkness: 0.555 }),
  ];
}

/** Five of the six fold into one matrix, which leaves two passes. */
function pixiFilters() {
  const matrix = new ColorMatrixFilter();
  const rows = matrixOf(STEPS.slice(0, 5)).flatMap(([red, green, blue, constant]) => [
    red,
    green,
    blue,
    0,
    constant,
  ]);
  matrix.matrix = [...rows, 0, 0, 0, 1, 0];
  const plain = { lineWidth: 0, noise: 0, curvature: 0 };
  return [matrix, new CRTFilter({ ...plain, vignetting: 0.25, vignettingBlur: 0.45, vignettingAlpha: 1 })];
}

function job(size) {
  async function setUp() {
    const { pixels, canvas } = testPicture(size);
    const inGlfx = (chain) =>
      chain.brightnessContrast(0.05, 0.17).hueSaturation(0.11, 0.17).sepia(0.4).vignette(0.334, 0.555);
    return {
      expected: applyAll(pixels, STEPS),
      contenders: [
        await framepipe(
          canvas,
          STEPS.map(([name, params]) => filters[name](params)),
          45,
        ),
        effectPass('postprocessing, one EffectPass', canvas, sixEffects(), ALIKE),
        glfx('glfx', canvas, inGlfx, ALIKE),
        await pixi('PixiJS, one matrix and a vignette', canvas, pixiFilters(), ALIKE),
        { ...(await framepipe(canvas, [], 45)), name: 'One plain copy', expected: pixels },
      ],
    };
  }
  return { name: `Six adjustments, ${size.join('×')}`, setUp };
}

export default [job(HD), job([333, 251])];
