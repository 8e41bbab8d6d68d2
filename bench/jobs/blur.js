import { gaussianBlur } from 'framepipe/filters';
import { BlurFilter } from 'pixi.js';
import { KawaseBlurPass, KernelSize } from 'postprocessing';
import { gaussian } from '../../test/support/reference.js';
import { BETWEEN_PIXELS, glfx, pixi, postprocessing } from '../peers.js';
import { framepipe, HD, testPicture } from '../stage.js';

/** The peers only approximate a Gaussian. */
const ALIKE = 28;

/** The settings at which each peer comes closest to a Gaussian of that σ. */
const KAWASE = {
  2: { kernelSize: KernelSize.VERY_SMALL, resolutionScale: 0.5, spread: 0.15 },
  4: { kernelSize: KernelSize.VERY_SMALL, resolutionScale: 0.5 },
  16: { kernelSize: KernelSize.LARGE, resolutionScale: 0.5 },
  64: { kernelSize: KernelSize.LARGE, resolutionScale: 0.125 },
};

function pixiBlur(options) {
  return [Object.assign(new BlurFilter(options), { repeatEdgePixels: true })];
}

function job(size, sigma) {
  async function setUp() {
    const { pixels, canvas } = testPicture(size);
    const kawase = new KawaseBlurPass(KAWASE[sigma]);
    kawase.blurMaterial.scale = (KAWASE[sigma].spread ?? 0.5) / KAWASE[sigma].resolutionScale;
    const resolution = Math.min(2 / sigma, 0.5);
    return {
      expected: gaussian(pixels, sigma),
      contenders: [
        await framepipe(canvas, [gaussianBlur({ blurRadiusInPixels: sigma })], 45),
        postprocessing('postprocessing, Kawase', canvas, kawase, ALIKE),
        await pixi('PixiJS, default quality', canvas, pixiBlur({ strength: sigma }), ALIKE, BETWEEN_PIXELS),
        await pixi(
          'PixiJS, one pass at reduced resolution',
          canvas,
          pixiBlur({ strength: sigma, quality: 1, resolution }),
          ALIKE,
          BETWEEN_PIXELS,
        ),
        glfx('glfx, triangle blur', canvas, (chain) => chain.triangleBlur(sigma * Math.sqrt(6)), ALIKE),
      ],
    };
  }
  return { name: `Blur, σ ${sigma}, ${size.join('×')}`, setUp };
}

export default [
  ...[2, 4, 16, 64].map((sigma) => ({ ...job(HD, sigma), frames: sigma > 2 ? 7 : 5 })),
  job([333, 251], 4),
];
