import { capture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { HEIGHT, onEachInput, SPACED, WIDTH } from '../../support/awkward-inputs.js';
import { maxDifference } from '../../support/compare.js';
import { boxMean, NEIGHBOURHOODS, straight } from '../../support/feature-reference.js';
import { setUp } from '../../support/headless.js';
import { paint, pixelAt } from '../../support/images.js';
import { clamp, gaussian, luminance, mix } from '../../support/reference.js';
import { stored } from '../../support/stored.js';

describe('3×3 filters match their formulas', () => {
  const CUSTOM = {
    convolution3x3: {
      convolutionKernel: [
        [-0.5, 0.25, 0],
        [0.1, 1, 0.4],
        [0.3, -0.45, 0.2],
      ],
    },
    emboss: { intensity: 0.4 },
    sharpen: { sharpness: 0.8 },
    sobelEdgeDetection: { edgeStrength: 0.5 },
    prewittEdgeDetection: { edgeStrength: 0.6 },
    sketch: { edgeStrength: 2 },
    thresholdSketch: { threshold: 0.5, edgeStrength: 0.8 },
    thresholdEdgeDetection: { threshold: 0.15, edgeStrength: 1.5 },
    xyDerivative: { edgeStrength: 0.5 },
    directionalNonMaximumSuppression: { lowerThreshold: 0.3, upperThreshold: 0.9 },
    thresholdedNonMaximumSuppression: { threshold: 0.45 },
  };

  test.for(Object.keys(NEIGHBOURHOODS))('%s', (name) =>
    onEachInput(async (source, image) => {
      for (const params of [{}, { ...CUSTOM[name], ...(name !== 'sharpen' && SPACED) }]) {
        expect(
          maxDifference(
            await stored(source.pipe(filters[name](params))),
            NEIGHBOURHOODS[name](image, params),
          ),
        ).toBeLessThanOrEqual(1);
      }
    }),
  );

  test('neighbours may lie between pixels', () =>
    onEachInput(async (source, image) => {
      const params = { texelWidth: 1.5 / WIDTH, texelHeight: 0.5 / HEIGHT, edgeStrength: 0.25 };
      expect(
        maxDifference(
          await stored(source.pipe(filters.sobelEdgeDetection(params))),
          NEIGHBOURHOODS.sobelEdgeDetection(image, params),
        ),
      ).toBeLessThanOrEqual(1);
    }));

  test.for([
    ['sharpen', { sharpness: 2 }],
    ['emboss', {}],
    ['unsharpMask', { intensity: 2, blurRadiusInPixels: 1 }],
  ])('case 10: %s gives a cut-out no rim', async ([name, params]) => {
    const image = paint(9, 9, (x) => (x < 4 ? [100, 150, 50, 255] : [0, 0, 0, 0]));
    const source = await (await setUp()).picture(image);
    expect(maxDifference(await capture(source.pipe(filters[name](params))), image)).toBeLessThanOrEqual(1);
  });
});

test('unsharpMask mixes with a Gaussian', () =>
  onEachInput(async (source, image) => {
    expect(maxDifference(await stored(source.pipe(filters.unsharpMask())), image)).toBe(0);
    const blurred = gaussian(image, 1.2);
    const expected = paint(WIDTH, HEIGHT, (x, y) => {
      const [pixel, soft] = [pixelAt(image, x, y), straight(pixelAt(blurred, x, y))];
      return [
        ...straight(pixel).map((value, channel) => pixel[3] * clamp(mix(soft[channel], value, 1.5))),
        pixel[3],
      ];
    });
    const filter = source.pipe(filters.unsharpMask({ blurRadiusInPixels: 1.2, intensity: 1.5 }));
    expect(maxDifference(await stored(filter), expected)).toBeLessThanOrEqual(2);
  }));

test('adaptiveThreshold compares with the mean around', () =>
  onEachInput(async (source, image) => {
    for (const params of [{}, { blurRadiusInPixels: 10 }]) {
      const result = await stored(source.pipe(filters.adaptiveThreshold(params)));
      const expected = paint(WIDTH, HEIGHT, (x, y) => {
        const pixel = pixelAt(image, x, y);
        const margin =
          luminance(straight(pixel)) -
          luminance(straight(boxMean(image, params.blurRadiusInPixels ?? 4, x, y))) +
          0.05;
        // The blur is rounded to 8 bits, so a pixel within two levels of the threshold may fall either way.
        return Math.abs(margin) < 2 / 255
          ? pixelAt(result, x, y)
          : [...Array(3).fill(margin > 0 ? pixel[3] : 0), pixel[3]];
      });
      expect(maxDifference(result, expected)).toBe(0);
    }
  }));
