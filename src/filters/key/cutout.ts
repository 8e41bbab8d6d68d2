import { convertSpace } from '../../color/convert.js';
import { defineFilter } from '../../core/index.js';
import { rampOf } from '../ramp.js';
import { LUMINANCE_WEIGHTS } from '../luminance.js';
import { applyKey, MATTE_PARAMS } from './matte.js';

const CHANNELS = { red: [1, 0, 0, 0], green: [0, 1, 0, 0], blue: [0, 0, 1, 0], alpha: [0, 0, 0, 1] };

/**
 * Cuts input 0 out by one channel of input 1, which may have any size: a segmentation model's mask, say.
 *
 * It draws nothing until the first mask arrives, and then uses the latest. `MaskSync` matches masks to frames by
 * timestamp.
 */
export const cutout = defineFilter({
  name: 'cutout',
  params: {
    /** What to read of the mask. */
    channel: {
      type: 'choice',
      options: ['luminance', 'red', 'green', 'blue', 'alpha'],
      default: 'luminance',
    },
    /** The mask's value that becomes transparent. */
    low: { type: 'number', default: 0, range: [0, 1] },
    /** The value that becomes opaque. Close to `low`, it firms up a coarse mask. */
    high: { type: 'number', default: 1, range: [0, 1] },
    /** Keeps what the mask would hide. */
    invert: { type: 'boolean', default: false },
    ...MATTE_PARAMS,
  },
  inputCount: 2,
  build({ channel, low, high, invert, ...matte }, [image, mask], tools) {
    const key = {
      name: 'cutout',
      alpha: 'premultiplied',
      inputs: { mask: convertSpace(mask, tools.colorSpace, 'srgb') },
      uniforms: {
        weights: channel === 'luminance' ? [...LUMINANCE_WEIGHTS, 0] : CHANNELS[channel],
        edges: rampOf(low, high),
        flip: Number(invert),
      },
      keep: 'abs(flip - clamp((dot(mask, weights) - edges.x) * edges.y, 0.0, 1.0))',
      result: 'image * keep',
    } as const;
    return applyKey(image, key, matte, tools);
  },
});
