import { defineFilter } from '../../core/index.js';
import { RAMP, rampOf } from '../ramp.js';
import { LUMINANCE } from '../luminance.js';
import { applyKey, MATTE_PARAMS } from './matte.js';

/** Keys out a black background, or a white one. */
export const lumaKey = defineFilter({
  name: 'lumaKey',
  params: {
    /** Which to key out. */
    background: { type: 'choice', options: ['black', 'white'], default: 'black' },
    /** Luminance within this of the background's vanishes. */
    threshold: { type: 'number', default: 0.1, range: [0, 1] },
    /** For this much further it is translucent. */
    smoothing: { type: 'number', default: 0.1, range: [0, 0.5], limits: [0, 10] },
    ...MATTE_PARAMS,
  },
  build({ background, threshold, smoothing, ...matte }, [image], tools) {
    const [level, away] = background === 'black' ? [0, 1] : [1, -1];
    const key = {
      name: 'lumaKey',
      alpha: 'straight',
      helpers: [LUMINANCE, RAMP],
      uniforms: { level, away, edges: rampOf(threshold, threshold + smoothing) },
      keep: 'smoothRamp((luminance(image.rgb) - level) * away, edges)',
      result: 'vec4(image.rgb, image.a * keep)',
    } as const;
    return applyKey(image, key, matte, tools);
  },
});
