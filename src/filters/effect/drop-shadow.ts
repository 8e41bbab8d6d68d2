import { defineFilter, scaleOf } from '../../core/index.js';
import { toUv } from '../../base/geometry.js';
import { SIGMA } from '../blur/sigma.js';
import { blurredShape, GROW, paintBehind, FADE_OUT, withRoom } from './surround.js';

const OFFSET = {
  type: 'number',
  default: 6,
  range: [-50, 50],
  limits: [-4000, 4000],
  unit: 'pixels',
} as const;

/** Puts a soft, shifted copy of the image's shape behind it. */
export const dropShadow = defineFilter({
  name: 'dropShadow',
  params: {
    /** To the right, rounded to a whole pixel. */
    offsetX: OFFSET,
    /** Downwards, rounded to a whole pixel. */
    offsetY: OFFSET,
    /** The blur's σ. */
    blurRadiusInPixels: { ...SIGMA, default: 6 },
    /** The shadow's colour and opacity. */
    color: { type: 'color', default: [0, 0, 0, 0.5] },
    /** Adds a margin of 3σ and the offset. */
    grow: GROW,
  },
  build({ offsetX, offsetY, blurRadiusInPixels, color, grow }, [input], { apply }) {
    const spread = FADE_OUT * blurRadiusInPixels;
    const image = withRoom(input, grow, [spread + Math.abs(offsetX), spread + Math.abs(offsetY)], apply);
    const back = (offset: number): number => -Math.round(offset * scaleOf(input));
    const window = toUv([back(offsetX), back(offsetY), ...image.size], image.size);
    const blurred = blurredShape('dropShadow', image, blurRadiusInPixels);
    // Clamped even with no offset, so that the slider compiles nothing.
    const shadow = { image: blurred, window, edge: 'crop' } as const;
    return paintBehind(image, color, { name: 'dropShadow', inputs: { shadow }, glsl: 'shadow.r' });
  },
});
