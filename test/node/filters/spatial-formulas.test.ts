// Each blur, warp, stylisation and effect against its formula, at its defaults and at other settings.
import * as filters from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference, psnr, shareOff } from '../../support/compare.js';
import { setUp } from '../../support/headless.js';
import { photo, premultiplied, translucent } from '../../support/images.js';
import { SPATIAL } from '../../support/spatial-reference.js';
import { stored } from '../../support/stored.js';

const center = [0.37, 0.42];
const PERSPECTIVE = [
  [0.7, 0, -0.35, 0.3],
  [0, 0.8, 0.1, -0.2],
  [0.35, 0, 0.7, 0],
  [0.05, 0, 0.7, 1],
];

const continuous = (result, expected) => expect(maxDifference(result, expected)).toBeLessThanOrEqual(2);
/** Rounding may put a pixel on the other side of a step. */
const stepped = (result, expected) => expect(shareOff(result, expected, 2)).toBeLessThan(0.01);
/** The mark that `gaussianBlur` itself meets. */
function blurred(result, expected) {
  expect(psnr(result, expected)).toBeGreaterThan(45);
  expect(shareOff(result, expected, 6)).toBe(0);
}

const CASES = [
  ['singleComponentGaussianBlur', blurred, { blurRadiusInPixels: 4.5 }],
  ['bilateral', continuous, { texelSpacingMultiplier: 1.5, distanceNormalizationFactor: 2 }],
  ['gaussianBlurPosition', continuous, { blurSize: 2.3, blurCenter: center, blurRadius: 0.25 }],
  [
    'gaussianSelectiveBlur',
    blurred,
    { blurRadiusInPixels: 2, excludeCirclePoint: center, excludeCircleRadius: 0.3, excludeBlurSize: 0.2 },
  ],
  [
    'tiltShift',
    blurred,
    { blurRadiusInPixels: 3, topFocusLevel: 0.2, bottomFocusLevel: 0.45, focusFallOffRate: 0.1 },
  ],
  [
    'iosBlur',
    blurred,
    { blurRadiusInPixels: 3, saturation: 1.4, downsampling: 2, rangeReductionFactor: 0.3 },
  ],
  ['motionBlur', continuous, { blurSize: 1.7, blurAngle: 125 }, { blurSize: 2, blurAngle: 270 }],
  ['zoomBlur', continuous, { blurSize: 4, blurCenter: center }],
  ['bulgeDistortion', continuous, { center, radius: 0.4, scale: -0.6 }],
  ['pinchDistortion', continuous, { center, radius: 0.3, scale: -1.2 }],
  ['stretchDistortion', continuous, { center }],
  ['swirl', continuous, { center, radius: 0.35, angle: -0.4 }],
  ['sphereRefraction', continuous, { center, radius: 0.4, refractiveIndex: 0.5 }],
  ['glassSphere', continuous, { center, radius: 0.4, refractiveIndex: 0.9 }],
  [
    'transform',
    continuous,
    { affineTransform: [0.75, 0.27, -0.31, 0.65, 0.1, -0.05] },
    { affineTransform: [-0.6, 0.1, 0, 0.7, 0.81, 0.13], ignoreAspectRatio: true, anchorTopLeft: true },
    { transform3D: PERSPECTIVE },
    { transform3D: PERSPECTIVE.with(3, [0.3, 0.1, 0.7, 1]), anchorTopLeft: true },
  ],
  ['flip', continuous, { direction: 'vertical' }, { direction: 'both' }],
  ['rotate', continuous, { angle: 31 }, { angle: -117, bounds: 'keep' }],
  ['pad', continuous, { top: 1, right: 2, bottom: 3, left: 4, color: [1, 0.5, 0, 0.6] }],
  ['lanczosResampling', continuous, { outputSize: [23, 70] }, { outputSize: [61, 3] }],
  ['resize', continuous, { width: 7 }, { width: 150 }],
  ['pixellate', stepped, { fractionalWidthOfAPixel: 0.13 }],
  ['pixellatePosition', stepped, { fractionalWidthOfAPixel: 0.13, center, radius: 0.3 }],
  ['polarPixellate', stepped, { center, pixelSize: [0.12, 0.3] }],
  ['polkaDot', stepped, { fractionalWidthOfAPixel: 0.13, dotScaling: 0.7 }],
  ['halftone', stepped, { fractionalWidthOfAPixel: 0.13 }],
  ['crosshatch', stepped, { crossHatchSpacing: 0.083, lineWidth: 0.017 }],
  ['cgaColorspace', stepped],
  ['toon', stepped, { threshold: 0.45, quantizationLevels: 4 }],
  ['kuwahara', stepped, { radius: 1 }, { radius: 6 }],
  ['kuwaharaRadius3', stepped],
  [
    'dropShadow',
    blurred,
    { offsetX: -7, offsetY: 2, blurRadiusInPixels: 2, color: [0.2, 0.4, 1] },
    { grow: false },
  ],
  ['glow', blurred, { blurRadiusInPixels: 2, color: [1, 0.5, 0, 0.8], strength: 1.2 }, { grow: false }],
  ['bloom', blurred, { threshold: 0.4, intensity: 1.5, blurRadiusInPixels: 2 }, { grow: false }],
  ['skinSmoothing', blurred, { amount: 1, blurRadiusInPixels: 2, edgeThreshold: 0.15, skinOnly: false }],
  ['roundedCorners', continuous, { radius: 5.5 }, { radius: 1000 }],
  ['dither', stepped, { levels: 2, dotSize: 3 }],
];

test.for(CASES)('%s matches its formula', async ([name, matches, ...settings]) => {
  const { picture } = await setUp();
  for (const image of [photo(61, 43), translucent(photo(37, 53))]) {
    const source = await picture(image);
    for (const params of [{}, ...settings])
      matches(await stored(source.pipe(filters[name](params))), SPATIAL[name](premultiplied(image), params));
  }
});
