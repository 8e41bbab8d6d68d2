import * as filters from 'framepipe/filters';
import { CRTFilter } from 'pixi-filters';
import { ColorMatrixFilter } from 'pixi.js';
import {
  BlendFunction,
  BrightnessContrastEffect,
  EffectPass,
  HueSaturationEffect,
  SepiaEffect,
  VignetteEffect,
} from 'postprocessing';
import { Camera } from 'three';
import { applyAll } from '../../test/support/reference.js';
import { glfx, pixi, postprocessing } from '../peers.js';
import { framepipe, HD, testPicture } from '../stage.js';

const STEPS = [
  ['brightness', { brightness: 0.05 }],
  ['contrast', { contrast: 1.2 }],
  ['hue', { hue: 20 }],
  ['saturation', { saturation: 1.2 }],
  ['sepia', { intensity: 0.4 }],
  ['vignette', { vignetteStart: 0.3, vignetteEnd: 0.9 }],
];

/** Each library has its own formulas, so a peer's picture can only be alike. The unfiltered one scores 15 dB. */
const ALIKE = 19;

function effectPass() {
  const effects = [
    new BrightnessContrastEffect({ brightness: 0.05, contrast: 0.17 }),
    new HueSaturationEffect({ hue: -0.35, saturation: 0.17 }),
    new SepiaEffect({ intensity: 0.4 }),
    new VignetteEffect({ offset: 0.3, darkness: 0.6 }),
  ];
  for (const effect of effects) {
    effect.inputColorSpace = effect.outputColorSpace = '';
    effect.blendMode.blendFunction = BlendFunction.SRC;
  }
  return new EffectPass(new Camera(), ...effects);
}

/** Five of the six fold into one matrix, which leaves two passes. */
function pixiFilters() {
  const matrix = new ColorMatrixFilter();
  const sepia = [1.2, 1, 0.8].flatMap((tint, row) => [
    ...[0.299, 0.587, 0.114].map((luma, column) => 0.4 * tint * luma + (row === column ? 0.6 : 0)),
    0,
    0,
  ]);
  matrix.matrix = [...sepia, 0, 0, 0, 1, 0];
  matrix.saturate(0.3, true);
  matrix.hue(-20, true);
  matrix.contrast(0.2, true);
  matrix.brightness(1.1, true);
  return [
    matrix,
    new CRTFilter({
      lineWidth: 0,
      noise: 0,
      curvature: 0,
      vignetting: 0.35,
      vignettingBlur: 0.6,
      vignettingAlpha: 0.7,
    }),
  ];
}

function job(size) {
  async function setUp() {
    const { pixels, canvas } = testPicture(size);
    const inGlfx = (chain) =>
      chain.brightnessContrast(0.05, 0.17).hueSaturation(-0.11, 0.17).sepia(0.4).vignette(0.3, 0.6);
    return {
      expected: applyAll(pixels, STEPS),
      contenders: [
        await framepipe(
          canvas,
          STEPS.map(([name, params]) => filters[name](params)),
          45,
        ),
        postprocessing('postprocessing, one EffectPass', canvas, effectPass, ALIKE),
        glfx('glfx', canvas, inGlfx, ALIKE),
        await pixi('PixiJS, one matrix and a vignette', canvas, pixiFilters(), ALIKE),
      ],
    };
  }
  return { name: `Six adjustments, ${size.join('×')}`, setUp };
}

export default [job(HD), job([333, 251])];
