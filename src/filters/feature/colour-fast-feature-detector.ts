import { defineFilter } from '../../core/index.js';
import { boxBlur } from '../blur/box-blur.js';
import { colourFASTSamplingOperation } from './colour-fast-sampling-operation.js';

/** `colourFASTSamplingOperation` of an image against a blurred copy of itself. */
export const colourFASTFeatureDetector = defineFilter({
  name: 'colourFASTFeatureDetector',
  params: {
    /** The radius of the box blur. */
    blurRadiusInPixels: { type: 'number', default: 3, range: [0, 10], limits: [0, 1000], unit: 'pixels' },
  },
  build: ({ blurRadiusInPixels }, [image], { apply }) =>
    apply(colourFASTSamplingOperation, {}, image, apply(boxBlur, { blurRadiusInPixels }, image)),
});
