import { cannyEdgeDetection, directionalSobelEdgeDetection, histogram } from 'framepipe/filters';

const after = (factory) => (source) => ({ inputs: [source.pipe(factory())] });
const WIDE = { radius: 4 };
const LINES = [
  [0.3, -0.2],
  [-1.5, 0.1],
  [100000, 0.5],
];
const POINTS = Array.from({ length: 40 }, (_, index) => [(index * 0.618) % 1, (index + 0.5) / 40]);

export const featureSamples = {
  convolution3x3: {
    convolutionKernel: [
      [-1, -1, -1],
      [-1, 9, -1],
      [-1, -1, -1],
    ],
  },
  sharpen: { sharpness: 1 },
  unsharpMask: { intensity: 2.5 },
  directionalNonMaximumSuppression: after(directionalSobelEdgeDetection),
  thresholdedNonMaximumSuppression: { threshold: 0.5 },
  parallelCoordinateLineTransform: after(cannyEdgeDetection),
  histogramGenerator: after(histogram),
  crosshairGenerator: { points: POINTS, crosshairWidth: 11 },
  lineGenerator: { lines: LINES, lineWidth: 2 },
  dilation: WIDE,
  erosion: WIDE,
  opening: WIDE,
  closing: WIDE,
  rgbDilation: WIDE,
  rgbErosion: WIDE,
  rgbOpening: WIDE,
  rgbClosing: WIDE,
};
